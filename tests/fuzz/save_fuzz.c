// Saves. An input is a save's sections, unpacked. It is given a true header here, so the checksum that guards
// a real file stops nothing. save_mutator.c makes the inputs.
#include "fuzz.h"

#include <emberbox/host.h>

#include <stdlib.h>
#include <string.h>
#include <zstd.h>

enum { STEPS = 3 };

/// As docs/saves.md gives it.
typedef struct header {
    char magic[8];
    uint32_t version, raw_size;
    uint64_t packed_size, checksum;
} header;

static char *wrap(const uint8_t *sections, size_t size, size_t *file_size)
{
    size_t room = ZSTD_compressBound(size);
    char *file = malloc(sizeof(header) + room), *packed = file + sizeof(header);
    size_t packed_size = ZSTD_compress(packed, room, sections, size, ZSTD_minCLevel());
    header head = {.version = 1, (uint32_t)size, packed_size, eb_hash(packed, packed_size, size)};
    memcpy(head.magic, "EMBERBOX", sizeof head.magic);
    memcpy(file, &head, sizeof head);
    *file_size = sizeof head + packed_size;
    return file;
}

static void use_world(eb_world *world)
{
    fuzz_draw(world);
    for (int step = 0; step < STEPS; step++)
        eb_world_step(world, step == 1 ? 0.25 : 1.0 / 60);
    fuzz_draw(world);
    eb_world_fingerprint(world);

    // A world of absurd numbers may step out of what a save allows, so the second load may be refused.
    eb_world_def def = fuzz_world_def();
    eb_buffer saved = {.allocator = def.allocator};
    eb_world *again = NULL;
    if (eb_world_save(world, NULL, 0, &saved) == EB_OK)
        eb_world_load(&def, saved.data, saved.size, &again, NULL, NULL);
    eb_world_destroy(again);
    eb_buffer_free(&saved);
}

static void use_host(eb_host *host)
{
    eb_picture picture = {.arena.allocator = fuzz_allocator()};
    eb_arena arena = {.allocator = fuzz_allocator()};
    eb_buffer saved = {.allocator = fuzz_allocator()};
    eb_value *value;
    for (int step = 0; step < STEPS; step++) {
        eb_host_tick(host);
        eb_host_events(host, &arena, &value);
    }
    eb_host_report(host, &arena, &value);
    eb_host_describe(host, &arena, &value);
    eb_picture_begin(&picture, 160, 90, EB_LOOK_NATURAL);
    eb_host_draw(host, &picture);
    eb_picture_free(&picture);
    eb_host_save(host, &saved);
    eb_buffer_free(&saved);
    eb_arena_free(&arena);
}

static void load_into_host(const char *file, size_t size)
{
    eb_host_def def = eb_host_default_def();
    def.scene = FUZZ_SCENE;
    def.world = fuzz_world_def();
    eb_host *host;
    eb_error error;
    if (eb_host_create(&def, &host, &error) != EB_OK)
        fuzz_fail("%s", error.message);
    if (eb_host_load(host, "fuzz.save", file, size) == EB_OK)
        use_host(host);
    eb_host_destroy(host);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    eb_world_def def = fuzz_world_def();
    eb_buffer attachment = {.allocator = def.allocator};
    eb_world *world = NULL;
    eb_error error = {0};
    size_t file_size;
    char *file = wrap(data, size, &file_size);
    if (eb_world_load(&def, file, file_size, &world, &attachment, &error) != EB_OK) {
        if (error.status == EB_OK || !error.message[0])
            fuzz_fail("a save was refused with no reason");
    } else if (attachment.size > 0) {
        load_into_host(file, file_size);
    } else {
        use_world(world);
    }
    eb_world_destroy(world);
    eb_buffer_free(&attachment);
    free(file);
    fuzz_require_all_freed();
    return 0;
}
