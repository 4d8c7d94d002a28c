#include "base/matter.h"

#include <emberbox/text.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

eb_status eb_matter_init(eb_matter *matter, const eb_allocator *allocator, eb_error *error)
{
    *matter = (eb_matter){.arena = {.allocator = *allocator}};
    for (int layer = 0; layer < EB_MATTER_LAYERS; layer++) {
        matter->layers[layer] = eb_value_new(&matter->arena, EB_ARRAY);
        if (!matter->layers[layer])
            return eb_fail_memory(error);
    }
    return EB_OK;
}

void eb_matter_free(eb_matter *matter)
{
    eb_arena_free(&matter->arena);
}

eb_status eb_matter_parse_built_in(eb_arena *arena, const char *library, eb_value **file, eb_error *error)
{
    char name[2 * EB_NAME_SIZE];
    int prefix = snprintf(name, sizeof name, "built-in ");
    snprintf(name + prefix, sizeof name - (size_t)prefix, "%s.json", library);
    for (const eb_embedded_file *embedded = eb_embedded_substances; embedded->name; embedded++) {
        if (strcmp(embedded->name, name + prefix) == 0)
            return eb_json_parse(arena, name, embedded->text, embedded->size, file, error);
    }
    return eb_fail(error, EB_INVALID, "there is no %s", name);
}

static eb_status check_kind(const eb_value *member, const char *const *const *lists, eb_error *error)
{
    eb_hint hint = {.wrong = member->key};
    for (; *lists; lists++) {
        for (const char *const *kind = *lists; *kind; kind++) {
            if (strcmp(*kind, member->key) == 0)
                return EB_OK;
            eb_hint_offer(&hint, *kind);
        }
    }
    return eb_value_fail(error, member, "unknown kind of matter%s", eb_hint_text(&hint));
}

eb_status eb_matter_check_kinds(const eb_value *file, const char *const *const *lists, eb_error *error)
{
    if (!eb_value_is(file, EB_OBJECT))
        return eb_value_fail(error, file, "matter is one table of kinds, such as \"substances\"");
    EB_EACH_CHILD(member, file) {
        bool is_for_editors = strcmp(member->key, "$schema") == 0;
        if (is_for_editors && member->type != EB_STRING)
            return eb_value_fail(error, member, "must be the path of a schema, in quotes");
        if (!is_for_editors)
            EB_TRY(check_kind(member, lists, error));
    }
    return EB_OK;
}

/// Takes `count` members off the front of `*rest`, and gives them as a list in the order of their keys.
static eb_value *take_sorted(eb_value **rest, int count)
{
    eb_value *sorted = *rest;
    if (count == 1) {
        *rest = sorted->next;
        sorted->next = NULL;
        return sorted;
    }
    eb_value *early = take_sorted(rest, count / 2), *late = take_sorted(rest, count - count / 2);
    eb_value **end = &sorted;
    for (; early && late; end = &(*end)->next) {
        eb_value **least = strcmp(early->key, late->key) < 0 ? &early : &late;
        *end = *least;
        *least = (*least)->next;
    }
    *end = early ? early : late;
    return sorted;
}

/// The order in which keys were written must not change a run, and a Lua table has none.
static void sort_keys(eb_value *value)
{
    if (value->type == EB_OBJECT && value->count > 0) {
        eb_value *rest = value->first;
        value->first = take_sorted(&rest, value->count);
    }
    for (eb_value *child = value->first; child; child = child->next) {
        sort_keys(child);
        value->last = child;
    }
}

/// A table from Lua is held to what a file may have.
static eb_status check_key_counts(const eb_value *value, eb_error *error)
{
    if (value->type == EB_OBJECT && value->count > EB_MAX_JSON_KEYS)
        return eb_value_fail(error, value, "more than the limit of %d keys", EB_MAX_JSON_KEYS);
    EB_EACH_CHILD(child, value)
        EB_TRY(check_key_counts(child, error));
    return EB_OK;
}

eb_status eb_matter_add(eb_matter *matter, eb_matter_layer layer, const eb_value *file, eb_error *error)
{
    EB_TRY(check_key_counts(file, error));
    eb_value *copy = eb_value_copy(&matter->arena, file);
    if (!copy)
        return eb_fail_memory(error);
    if (layer != EB_MATTER_BUILT_IN)
        sort_keys(copy);
    eb_value_append(matter->layers[layer], NULL, copy);
    return EB_OK;
}

eb_status eb_matter_add_all(eb_matter *matter, eb_matter_layer layer, const eb_value *files, eb_error *error)
{
    for (const eb_value *file = files ? files->first : NULL; file; file = file->next)
        EB_TRY(eb_matter_add(matter, layer, file, error));
    return EB_OK;
}

static bool any_defines(const eb_value *files, const char *kind, const char *id)
{
    EB_EACH_CHILD(file, files) {
        if (eb_value_find(eb_value_find(file, kind), id))
            return true;
    }
    return false;
}

/// Whether `files` define every id that `file` does.
static bool is_superseded(const eb_value *file, const eb_value *files)
{
    EB_EACH_CHILD(kind, file) {
        EB_EACH_CHILD(record, kind) {
            if (kind->key && record->key && !any_defines(files, kind->key, record->key))
                return false;
        }
    }
    return true;
}

eb_status eb_matter_derive(eb_matter *matter, const eb_matter *old, const eb_value *files, bool keep_missing,
                           eb_error *error)
{
    for (int layer = 0; layer < EB_MATTER_LAYERS; layer++) {
        const eb_value *from = layer == EB_MATTER_FILES ? files : old->layers[layer];
        EB_TRY(eb_matter_add_all(matter, (eb_matter_layer)layer, from, error));
    }
    EB_EACH_CHILD(file, old->layers[EB_MATTER_FILES]) {
        if (keep_missing && !is_superseded(file, matter->layers[EB_MATTER_FILES]))
            EB_TRY(eb_matter_add(matter, EB_MATTER_KEPT, file, error));
    }
    return EB_OK;
}

/// One record as written, on its way to being merged.
typedef struct entry {
    const eb_value *written;
    struct entry *replaced, *replaced_by;
    eb_value *merged;
} entry;

typedef struct merger {
    eb_arena *arena;
    const char *kind;
    entry *entries;
    int count;
    eb_error *error;
    int values; // made by merging so far
} merger;

static entry *find_entry(const merger *merge, const char *id)
{
    for (int i = merge->count - 1; i >= 0; i--) {
        if (strcmp(merge->entries[i].written->key, id) == 0)
            return &merge->entries[i];
    }
    return NULL;
}

/// A `source` may be anything, so no system reads it, but it is handed back with its record.
static eb_status check_source(const eb_value *source, eb_error *error)
{
    if (source->type == EB_NUMBER && !isfinite(source->number))
        return eb_value_fail(error, source, "must be finite");
    EB_EACH_CHILD(part, source)
        EB_TRY(check_source(part, error));
    return EB_OK;
}

static eb_status add_entry(merger *merge, const eb_value *record, bool replaces_freely)
{
    if (!record->key[0] || strlen(record->key) >= EB_NAME_SIZE)
        return eb_value_fail(merge->error, record, "an id must have 1 to 63 bytes");
    if (!eb_value_is(record, EB_OBJECT))
        return eb_value_fail(merge->error, record, "must be a table of names");
    const eb_value *replace = eb_value_find(record, "replace");
    if (replace && replace->type != EB_BOOLEAN)
        return eb_value_fail(merge->error, replace, "must be true or false");
    const eb_value *source = eb_value_find(record, "source");
    if (source)
        EB_TRY(check_source(source, merge->error));
    entry *older = find_entry(merge, record->key);
    if (older && !replaces_freely && !(replace && replace->boolean)) {
        char place[320] = "by an earlier call";
        if (older->written->file)
            snprintf(place, sizeof place, "at %s:%d", older->written->file, older->written->line);
        return eb_value_fail(merge->error, record, "already defined %s; add \"replace\": true to replace it",
                             place);
    }
    entry *added = &merge->entries[merge->count++];
    *added = (entry){.written = record, .replaced = older};
    if (older)
        older->replaced_by = added;
    return EB_OK;
}

/// A copy of one node that shares its children. NULL past the limit too, as one large base may have many
/// heirs.
static eb_value *alias(merger *merge, const eb_value *value)
{
    eb_value *copy = ++merge->values > EB_MAX_MERGED_VALUES ? NULL : eb_value_new(merge->arena, value->type);
    if (copy) {
        *copy = *value;
        copy->next = NULL;
    }
    return copy;
}

/// Groups of settings merge key by key. Maps of amounts do not, since they only make sense whole.
static bool merges_by_key(const eb_value *member)
{
    static const char *const whole[] = {"composition", "reactants", "products", "formula"};
    for (int i = 0; i < EB_COUNT(whole); i++) {
        if (strcmp(member->key, whole[i]) == 0)
            return false;
    }
    return member->type == EB_OBJECT;
}

/// The members of `own`, and those of `base` that it lacks. A null removes a member.
static eb_value *overlay(merger *merge, const eb_value *own, const eb_value *base)
{
    eb_value *result = alias(merge, own);
    if (!result)
        return NULL;
    result->type = EB_OBJECT;
    result->first = result->last = NULL;
    result->count = 0;
    EB_EACH_CHILD(member, own) {
        if (member->type == EB_NULL || strcmp(member->key, "base") == 0 ||
            strcmp(member->key, "replace") == 0)
            continue;
        const eb_value *inherited = eb_value_find(base, member->key);
        eb_value *copy =
            inherited && merges_by_key(member) ? overlay(merge, member, inherited) : alias(merge, member);
        if (!copy)
            return NULL;
        eb_value_append(result, member->key, copy);
    }
    for (const eb_value *member = base && base->type == EB_OBJECT ? base->first : NULL; member;
         member = member->next) {
        if (eb_value_find(own, member->key))
            continue;
        eb_value *copy = alias(merge, member);
        if (!copy)
            return NULL;
        eb_value_append(result, member->key, copy);
        copy->parent = member->parent; // so that a message names the record in which it is written
    }
    return result;
}

static eb_status unknown_base(const merger *merge, const eb_value *name)
{
    eb_hint hint = {.wrong = name->string};
    for (int i = 0; i < merge->count; i++)
        eb_hint_offer(&hint, merge->entries[i].written->key);
    return eb_value_fail(merge->error, name, "none of the %s is called \"%.64s\"%s", merge->kind,
                         name->string, eb_hint_text(&hint));
}

static eb_status resolve(merger *merge, entry *record, int depth)
{
    if (record->merged)
        return EB_OK;
    const eb_value *name = eb_value_find(record->written, "base");
    entry *base = NULL;
    if (name) {
        if (name->type != EB_STRING)
            return eb_value_fail(merge->error, name, "must be an id in quotes");
        if (depth > EB_MAX_VALUE_DEPTH)
            return eb_value_fail(merge->error, name,
                                 "these bases go round in a circle, or more than 64 deep");
        // A replacement may build on the record that it replaces.
        base = strcmp(name->string, record->written->key) == 0 ? record->replaced
                                                               : find_entry(merge, name->string);
        if (!base && strcmp(name->string, record->written->key) == 0)
            return eb_value_fail(merge->error, name,
                                 "a record can be its own base only when it replaces an installed one");
        if (!base)
            return unknown_base(merge, name);
        EB_TRY(resolve(merge, base, depth + 1));
    }
    record->merged = overlay(merge, record->written, base ? base->merged : NULL);
    if (merge->values > EB_MAX_MERGED_VALUES)
        return eb_value_fail(merge->error, record->written,
                             "with what they inherit, these records have more than the limit of %d keys",
                             EB_MAX_MERGED_VALUES);
    return record->merged ? EB_OK : eb_fail_memory(merge->error);
}

/// Counts the records of one kind, and adds them too once `merge` has its entries.
static eb_status collect(const eb_matter *matter, const char *kind, merger *merge, int *count)
{
    for (int layer = 0; layer < EB_MATTER_LAYERS; layer++) {
        EB_EACH_CHILD(file, matter->layers[layer]) {
            const eb_value *records = eb_value_find(file, kind);
            if (!records)
                continue;
            if (!eb_value_is(records, EB_OBJECT))
                return eb_value_fail(merge->error, records, "must map each id to its record");
            *count += records->count;
            if (*count > EB_MAX_DEFINITIONS)
                return eb_value_fail(merge->error, records, "more than the limit of %d", EB_MAX_DEFINITIONS);
            for (const eb_value *record = records->first; record && merge->entries; record = record->next) {
                bool kept = layer == EB_MATTER_KEPT;
                if (!kept || !any_defines(matter->layers[EB_MATTER_FILES], kind, record->key))
                    EB_TRY(add_entry(merge, record, kept));
            }
        }
    }
    return EB_OK;
}

static eb_status merge_kind(eb_matter *matter, const char *kind, eb_error *error)
{
    merger merge = {.arena = &matter->arena, .kind = kind, .error = error};
    int counted = 0, added = 0;
    EB_TRY(collect(matter, kind, &merge, &counted));
    merge.entries = eb_arena_alloc(merge.arena, (size_t)counted * sizeof *merge.entries);
    eb_value *records = eb_value_new(merge.arena, EB_OBJECT);
    if (!merge.entries || !records)
        return eb_fail_memory(error);
    eb_value_append(matter->merged, kind, records);
    EB_TRY(collect(matter, kind, &merge, &added));
    for (int i = 0; i < merge.count; i++) {
        entry *latest = &merge.entries[i];
        if (latest->replaced)
            continue; // an id keeps the place where it first appeared
        while (latest->replaced_by)
            latest = latest->replaced_by;
        EB_TRY(resolve(&merge, latest, 0));
        eb_value_append(records, latest->written->key, latest->merged);
    }
    return EB_OK;
}

eb_status eb_matter_merge(eb_matter *matter, const char *const *kinds, eb_error *error)
{
    matter->merged = eb_value_new(&matter->arena, EB_OBJECT);
    if (!matter->merged)
        return eb_fail_memory(error);
    for (; *kinds; kinds++)
        EB_TRY(merge_kind(matter, *kinds, error));
    return EB_OK;
}

void eb_matter_stream(eb_matter *matter, eb_stream *stream)
{
    for (int layer = 0; layer < EB_MATTER_LAYERS && stream->status == EB_OK; layer++) {
        eb_stream_value(stream, &matter->arena, &matter->layers[layer]);
        if (stream->status == EB_OK)
            eb_stream_require(stream, matter->layers[layer]->type == EB_ARRAY,
                              "its matter is not a list of files");
    }
}
