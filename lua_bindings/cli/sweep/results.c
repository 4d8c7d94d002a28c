// A result's file is a line of text that says how it ended and gives the sizes of its four parts; the parts,
// which are the error, the files, the cells and the frame; and a checksum.
#include "cli/sweep/results.h"

#include "cli/files.h"

#include <dirent.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { DIGEST_DIGITS = 16, MOST_BYTES = 1 << 30 };
static const char MAGIC[] = "emberbox-result";

/// The numbers of the first line, in hex.
enum {
    KEY,
    BUILD,
    OUTCOME,
    FINGERPRINT,
    STEPS,
    TIME,
    WIDTH,
    HEIGHT,
    WHY_BYTES,
    FILE_BYTES,
    CELL_BYTES,
    FRAME_BYTES,
    NUMBERS
};

const char *const outcome_names[RUN_OUTCOMES] = {"missing", "ok", "failed", "crashed"};

void result_free(run_result *result)
{
    eb_buffer_free(&result->cells);
    eb_buffer_free(&result->files);
    eb_buffer_free(&result->frame);
}

void result_note_files(run_result *result, const eb_host *host)
{
    uint64_t digest;
    const char *name;
    for (int i = 0; (name = eb_host_file(host, i, &digest)); i++) {
        eb_buffer_print(&result->files, "%016" PRIx64 "%s", digest, name);
        eb_buffer_append(&result->files, "", 1);
    }
}

/// The models and the built-in matter are in the program, so a result holds only for the program that made
/// it.
static uint64_t digest_of_program(void)
{
    uint64_t digest = eb_hash(EB_VERSION, sizeof EB_VERSION, 0);
    FILE *file = fopen(THIS_PROGRAM, "rb");
    if (!file)
        return digest;
    char block[65536];
    for (size_t size; (size = fread(block, 1, sizeof block, file)) > 0;)
        digest = eb_hash(block, size, digest);
    fclose(file);
    return digest;
}

eb_status results_open(result_store *store, const sweep_plan *plan, eb_host *host, const run_options *options,
                       eb_error *error)
{
    *store = (result_store){.plan = plan, .host = host, .build = digest_of_program()};
    if (plan->png) {
        store->frame_size[0] = options->width ? options->width : DEFAULT_WIDTH;
        store->frame_size[1] = options->height ? options->height : DEFAULT_HEIGHT;
    }
    eb_buffer_print(&store->folder, "%s.runs", plan->csv ? plan->csv : plan->png);
    return store->folder.failed ? eb_fail_memory(error) : EB_OK;
}

void results_path(const result_store *store, int run, const char *ending, eb_buffer *out)
{
    eb_buffer_print(out, "%s/%016" PRIx64 ".run%s", store->folder.data, plan_key(store->plan, run), ending);
}

static void encode(const result_store *store, int run, const run_result *result, eb_buffer *out)
{
    uint64_t numbers[NUMBERS] = {[KEY] = plan_key(store->plan, run),
                                 [BUILD] = store->build,
                                 [OUTCOME] = result->outcome,
                                 [FINGERPRINT] = result->fingerprint,
                                 [STEPS] = (uint64_t)result->steps,
                                 [WIDTH] = (uint64_t)store->frame_size[0],
                                 [HEIGHT] = (uint64_t)store->frame_size[1],
                                 [WHY_BYTES] = strlen(result->why.message),
                                 [FILE_BYTES] = result->files.size,
                                 [CELL_BYTES] = result->cells.size,
                                 [FRAME_BYTES] = result->frame.size};
    memcpy(&numbers[TIME], &result->time, sizeof result->time);
    eb_buffer_print(out, "%s", MAGIC);
    for (int i = 0; i < NUMBERS; i++)
        eb_buffer_print(out, " %" PRIx64, numbers[i]);
    eb_buffer_print(out, "\n%s", result->why.message);
    const eb_buffer *parts[] = {&result->files, &result->cells, &result->frame};
    for (int i = 0; i < EB_COUNT(parts); i++) {
        eb_buffer_append(out, parts[i]->data, parts[i]->size);
        out->failed |= parts[i]->failed;
    }
    eb_buffer_print(out, "%016" PRIx64, eb_hash(out->data, out->size, 0));
}

eb_status results_save(const result_store *store, int run, const run_result *result, eb_error *error)
{
    eb_buffer path = {0}, bytes = {0};
    output_file output = {0};
    results_path(store, run, "", &path);
    encode(store, run, result, &bytes);
    eb_status status =
        path.failed || bytes.failed ? eb_fail_memory(error) : output_open(&output, path.data, error);
    if (status == EB_OK) {
        fwrite(bytes.data, 1, bytes.size, output.file);
        status = output_commit(&output, error);
    }
    output_discard(&output);
    eb_buffer_free(&path);
    eb_buffer_free(&bytes);
    return status;
}

/// Whether the bytes are none, or that many terminated strings, or a multiple of it.
static bool holds_strings(const eb_buffer *part, int multiple)
{
    int count = 0;
    for (size_t i = 0; i < part->size; i++)
        count += part->data[i] == '\0';
    return !part->failed && count % multiple == 0 && (part->size == 0 || part->data[part->size - 1] == '\0');
}

static bool decode(const eb_buffer *bytes, uint64_t numbers[NUMBERS], run_result *result)
{
    if (bytes->size < sizeof MAGIC + DIGEST_DIGITS || strncmp(bytes->data, MAGIC, strlen(MAGIC)) != 0)
        return false;
    char *at = bytes->data + strlen(MAGIC), *end = bytes->data + bytes->size - DIGEST_DIGITS;
    if (strtoull(end, NULL, 16) != eb_hash(bytes->data, bytes->size - DIGEST_DIGITS, 0))
        return false;
    for (int i = 0; i < NUMBERS; i++)
        numbers[i] = strtoull(at, &at, 16);
    if (*at++ != '\n' || at > end || numbers[OUTCOME] >= RUN_OUTCOMES)
        return false;
    eb_buffer *parts[] = {NULL, &result->files, &result->cells, &result->frame};
    for (int i = 0; i < EB_COUNT(parts); i++) {
        uint64_t size = numbers[WHY_BYTES + i];
        if (size > (uint64_t)(end - at))
            return false;
        if (parts[i])
            eb_buffer_append(parts[i], at, size);
        else
            eb_error_set(&result->why, EB_BAD_DATA, "%.*s", (int)size, at);
        at += size;
    }
    result->outcome = (run_outcome)numbers[OUTCOME];
    result->fingerprint = numbers[FINGERPRINT];
    result->steps = (int64_t)numbers[STEPS];
    memcpy(&result->time, &numbers[TIME], sizeof result->time);
    return holds_strings(&result->files, 1) && holds_strings(&result->cells, 2) && !result->frame.failed;
}

/// The first of the files that a run read which is not as the sweep has it, or NULL.
static const char *changed_file(const result_store *store, const eb_buffer *files)
{
    for (size_t at = 0; at < files->size; at += strlen(files->data + at) + 1) {
        const char *entry = files->data + at, *name = entry + strnlen(entry, DIGEST_DIGITS);
        char digits[DIGEST_DIGITS + 1];
        snprintf(digits, sizeof digits, "%016" PRIx64, eb_host_file_digest(store->host, name));
        if (strncmp(entry, digits, DIGEST_DIGITS) != 0)
            return name;
    }
    return NULL;
}

static eb_status load(const result_store *store, int run, const char *path, eb_buffer *bytes,
                      run_result *result, eb_error *error)
{
    uint64_t numbers[NUMBERS];
    if (access(path, F_OK) != 0)
        return eb_fail(error, EB_BAD_DATA, "it has not been run");
    EB_TRY(read_whole_file(path, MOST_BYTES, bytes, error));
    if (!decode(bytes, numbers, result) || numbers[KEY] != plan_key(store->plan, run))
        return eb_fail(error, EB_BAD_DATA, "%s is damaged", path);
    const char *changed = changed_file(store, &result->files);
    result->stale = changed || numbers[BUILD] != store->build;
    if (changed)
        return eb_fail(error, EB_BAD_DATA, "it was run with another version of %s", changed);
    if (result->stale)
        return eb_fail(error, EB_BAD_DATA, "it was run by another build of emberbox");
    if (store->plan->png && result->outcome == RUN_OK &&
        (numbers[WIDTH] != (uint64_t)store->frame_size[0] ||
         numbers[HEIGHT] != (uint64_t)store->frame_size[1]))
        return eb_fail(error, EB_BAD_DATA, "it was run without --png, or with another --size");
    return EB_OK;
}

void results_load(const result_store *store, int run, run_result *result)
{
    eb_buffer path = {0}, bytes = {0};
    eb_error error;
    *result = (run_result){0};
    results_path(store, run, "", &path);
    if ((path.failed ? eb_fail_memory(&error) : load(store, run, path.data, &bytes, result, &error)) !=
        EB_OK) {
        result_free(result);
        *result = (run_result){.stale = result->stale, .why = error};
    }
    eb_buffer_free(&path);
    eb_buffer_free(&bytes);
}

void results_forget(const result_store *store, int run)
{
    eb_buffer path = {0};
    results_path(store, run, "", &path);
    if (!path.failed)
        unlink(path.data);
    eb_buffer_free(&path);
}

void results_remove(const result_store *store)
{
    DIR *folder = opendir(store->folder.data);
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        const char *name = entry->d_name;
        if (strspn(name, "0123456789abcdef") == DIGEST_DIGITS &&
            strncmp(name + DIGEST_DIGITS, ".run", 4) == 0)
            unlinkat(dirfd(folder), name, 0);
    }
    closedir(folder);
    rmdir(store->folder.data);
}
