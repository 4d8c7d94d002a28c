// Which built-in libraries a catalog has: those that were chosen, and those that its other matter builds on.
#include "chemistry/catalog.h"
#include "chemistry/system.h"

#include <string.h>

const char *const eb_library_names[] = {"organic", "food",    "metal",      "fuel",
                                        "polymer", "mineral", "biological", NULL};

static eb_status add_built_in(eb_matter *matter, const char *library, eb_error *error)
{
    eb_value *file;
    EB_TRY(eb_matter_parse_built_in(&matter->arena, library, &file, error));
    eb_value_append(matter->layers[EB_MATTER_BUILT_IN], NULL, file);
    return EB_OK;
}

eb_status eb_catalog_add_built_ins(eb_matter *matter, int32_t libraries, eb_error *error)
{
    EB_TRY(add_built_in(matter, "standard", error));
    for (int i = 0; eb_library_names[i]; i++) {
        if (libraries >> i & 1)
            EB_TRY(add_built_in(matter, eb_library_names[i], error));
    }
    return EB_OK;
}

const char *eb_catalog_library_with(const eb_catalog *catalog, const char *kind, const char *id)
{
    const char *found = NULL;
    for (int i = 0; eb_library_names[i] && !found; i++) {
        eb_arena arena = {.allocator = catalog->matter.arena.allocator};
        eb_value *file;
        if (eb_matter_parse_built_in(&arena, eb_library_names[i], &file, NULL) == EB_OK &&
            eb_value_find(eb_value_find(file, kind), id))
            found = eb_library_names[i];
        eb_arena_free(&arena);
    }
    return found;
}

static bool is_text(const eb_value *value, const char *text)
{
    return value && value->type == EB_STRING && strcmp(value->string, text) == 0;
}

/// A record that is its own base only changes one that must come from elsewhere.
static bool is_defined(const eb_matter *matter, const char *kind, const char *id)
{
    for (int layer = 0; layer < EB_MATTER_LAYERS; layer++) {
        EB_EACH_CHILD(file, matter->layers[layer]) {
            const eb_value *record = eb_value_find(eb_value_find(file, kind), id);
            if (record && !is_text(eb_value_find(record, "base"), id))
                return true;
        }
    }
    return false;
}

static bool names_species(const eb_value *record, const char *id)
{
    static const char *const amounts[] = {"composition", "reactants", "products"};
    for (int i = 0; i < EB_COUNT(amounts); i++) {
        if (eb_value_find(eb_value_find(record, amounts[i]), id))
            return true;
    }
    const eb_value *holds = eb_value_find(record, "holds");
    for (const eb_value *held = holds ? holds->first : NULL; held; held = held->next) {
        if (is_text(held, id))
            return true;
    }
    return is_text(eb_value_find(eb_value_find(record, "enthalpyFrom"), "species"), id);
}

static bool file_uses(const eb_value *file, const char *kind, const char *id)
{
    bool is_species = strcmp(kind, "species") == 0;
    for (const char *const *own_kind = eb_chemistry_matter_kinds; *own_kind; own_kind++) {
        const eb_value *records = eb_value_find(file, *own_kind);
        bool is_same_kind = strcmp(*own_kind, kind) == 0;
        for (const eb_value *record = records ? records->first : NULL; record; record = record->next) {
            if ((is_same_kind && is_text(eb_value_find(record, "base"), id)) ||
                (is_species && names_species(record, id)))
                return true;
        }
    }
    return false;
}

static bool is_used(const eb_matter *matter, const char *kind, const char *id)
{
    for (int layer = EB_MATTER_BUILT_IN + 1; layer < EB_MATTER_LAYERS; layer++) {
        EB_EACH_CHILD(file, matter->layers[layer]) {
            if (file_uses(file, kind, id))
                return true;
        }
    }
    return false;
}

static bool is_needed(const eb_matter *matter, const eb_value *library)
{
    EB_EACH_CHILD(kind, library) {
        EB_EACH_CHILD(record, kind) {
            if (!is_defined(matter, kind->key, record->key) && is_used(matter, kind->key, record->key))
                return true;
        }
    }
    return false;
}

static bool has_own_matter(const eb_matter *matter)
{
    for (int layer = EB_MATTER_BUILT_IN + 1; layer < EB_MATTER_LAYERS; layer++) {
        if (matter->layers[layer]->first)
            return true;
    }
    return false;
}

eb_status eb_catalog_add_needed_libraries(eb_matter *matter, eb_error *error)
{
    for (int i = 0; eb_library_names[i] && has_own_matter(matter); i++) {
        eb_arena scratch = {.allocator = matter->arena.allocator};
        eb_value *library;
        eb_status status = eb_matter_parse_built_in(&scratch, eb_library_names[i], &library, error);
        if (status == EB_OK && is_needed(matter, library))
            status = add_built_in(matter, eb_library_names[i], error);
        eb_arena_free(&scratch);
        EB_TRY(status);
    }
    return EB_OK;
}
