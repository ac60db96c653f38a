/* A subject that speaks the line protocol in long-lived processes, one for each job: a program, or
 * a plugin's worker. Each batch goes to one of them. The first process starts at once, and the
 * others when there is work for them. */
#ifndef SUBJECT_POOL_H
#define SUBJECT_POOL_H

#include "subject/subject.h"

extern const struct driver pool_driver;

#endif
