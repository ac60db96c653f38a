#include "backends.h"

#include <string.h>

#include "gda/gda.h"

const struct backend_entry backends[] = {
    {"gda", "decimal arithmetic: General Decimal Arithmetic's .decTest files", gda_run},
    {0},
};

const struct backend_entry *backend_find(const char *name)
{
    for (const struct backend_entry *entry = backends; entry->name; entry++)
        if (strcmp(entry->name, name) == 0)
            return entry;
    return NULL;
}
