/* One parser event in the suite's notation, such as `+MAP {} &a` or `=VAL <!t> 'text`. */
#ifndef YAML_EVENT_H
#define YAML_EVENT_H

#include "base/str.h"

/* What an event says of the structure. How the input spelled it (a scalar's style, flow or block,
 * an explicit `---` or `...`) is left out. The strings are parts of the line. */
struct parser_event {
    struct str kind;   /* "+MAP", "=VAL", ... */
    struct str anchor; /* With its `&`, or the `*` of an alias. */
    struct str tag;    /* With its angle brackets. */
    struct str text;   /* Of a scalar, still escaped. */
};

/* False if `line` is no event. */
bool parser_event_parse(struct parser_event *event, struct str line);

/* Whether both lines are events, and differ in spelling at most. */
bool parser_event_same_structure(struct str a, struct str b);

#endif
