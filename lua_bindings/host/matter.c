#include "host/matter.h"

#include <stdio.h>
#include <string.h>

static eb_status add_file(eb_script *script, const char *name, eb_arena *arena, eb_value *files,
                          uint64_t *digest)
{
    eb_stage *stage = script->stage;
    eb_source_file file;
    EB_TRY(eb_script_read(script, name, &file, &stage->error));
    if (!file.text)
        return EB_OK; // it went between the listing and now, and the next poll will see that
    char path[2 * EB_PATH_SIZE];
    snprintf(path, sizeof path, "%s%s", stage->location.folder, name);
    eb_value *parsed;
    EB_TRY(eb_json_parse(arena, path, file.text, file.size, &parsed, &stage->error));
    eb_value_append(files, NULL, parsed);
    *digest = eb_hash(file.text, file.size, eb_hash(name, strlen(name), *digest));
    return EB_OK;
}

eb_status eb_script_read_matter(eb_script *script, eb_arena *arena, eb_value **files, uint64_t *digest)
{
    eb_error *error = &script->stage->error;
    eb_source_file listing;
    EB_TRY(eb_script_read(script, EB_MATTER_FOLDER, &listing, error));
    *digest = 0;
    *files = eb_value_new(arena, EB_ARRAY);
    if (!*files)
        return eb_fail_memory(error);
    for (const char *line = listing.text; line && *line;) {
        char name[512];
        int length = (int)strcspn(line, "\n");
        snprintf(name, sizeof name, EB_MATTER_FOLDER "%.*s", length, line);
        EB_TRY(add_file(script, name, arena, *files, digest));
        line += length + (line[length] == '\n');
    }
    return EB_OK;
}
