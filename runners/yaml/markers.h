/* The visible characters that the suite writes in place of invisible ones. */
#ifndef YAML_MARKERS_H
#define YAML_MARKERS_H

#include "base/buf.h"

/* Appends the bytes that `text` stands for. */
void yaml_markers_decode(struct buf *out, struct str text);

#endif
