#include "cli/allowed_flags.h"

#include "cli/cli.h"

#include <emberbox/text.h>

#include <stdio.h>
#include <string.h>

int find_allowed_flag(const char *verb, const char *const *names, const char *argument)
{
    char name[EB_NAME_SIZE];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(argument, "="), argument);
    eb_hint hint = {.wrong = name};
    for (int i = 0; names[i]; i++) {
        if (strcmp(names[i], name) == 0)
            return i;
        eb_hint_offer(&hint, names[i]);
    }
    usage_error("%s has no flag \"%s\"%s", verb, name, eb_hint_text(&hint));
    return -1;
}
