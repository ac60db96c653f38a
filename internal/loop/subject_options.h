/* The options that name a subject and say how to run it. */
#ifndef LOOP_SUBJECT_OPTIONS_H
#define LOOP_SUBJECT_OPTIONS_H

#include "session/settings.h"
#include "subject/subject.h"

extern const struct option_group subject_options;

struct format;

/* Calls subject_start for the subject that they name. */
int subject_options_start(const struct format *format, const struct settings *settings,
                          size_t bits_slots, struct subject *subject, struct err *err);

#endif
