// Saves. An input is a save's sections, unpacked. It is given a true header here, so the checksum that guards
// a real file stops nothing.
#include "fuzz.h"

#include <emberbox/host.h>

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <zstd.h>

enum { STEPS = 3, MOST_SECTIONS = 16 };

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

// ---- Mutating. Most changes keep the size, since one byte more or less spoils all that follows it.

typedef struct section {
    size_t start; ///< Of its blob, whose size is in the four bytes before.
    uint32_t size;
} section;

static int find_sections(const uint8_t *data, size_t size, section found[MOST_SECTIONS])
{
    int count = 0;
    uint32_t length;
    for (size_t at = 0; count < MOST_SECTIONS && at + sizeof length <= size; at += length) {
        memcpy(&length, data + at, sizeof length);
        at += length + 3 * sizeof length;
        if (at > size)
            break;
        memcpy(&length, data + at - sizeof length, sizeof length);
        if (length > size - at)
            break;
        if (length >= sizeof(double))
            found[count++] = (section){at, length};
    }
    return count;
}

static bool is_letter(uint8_t byte)
{
    return (byte | 0x20) >= 'a' && (byte | 0x20) <= 'z';
}

/// Most of a section is the names and trees of its matter, which another target covers.
static bool is_among_text(const uint8_t *place, const uint8_t *end)
{
    int letters = 0;
    for (int i = 0; i < 48 && place + i < end && letters < 4; i++)
        letters = is_letter(place[i]) ? letters + 1 : 0;
    return letters == 4;
}

static bool looks_real(const uint8_t *place)
{
    return (place[7] & 0x7F) >= 0x3E && (place[7] & 0x7F) <= 0x41;
}

static bool looks_whole(const uint8_t *place)
{
    return place[0] != 0 && place[2] == 0 && place[3] == 0 && !is_letter(place[4]);
}

/// Nothing marks where a number starts, so this goes on from a random place to the next that looks like one.
static uint8_t *choose_place(uint8_t *blob, uint32_t size, bool (*suits)(const uint8_t *), unsigned *seed)
{
    uint32_t places = size - (uint32_t)sizeof(double) + 1, at = 0;
    for (int tries = 1 + rand_r(seed) % 16; tries > 0; tries--) {
        uint32_t span = rand_r(seed) % 2 ? places : 1 + (places - 1) / (1u << rand_r(seed) % 10);
        at = places - 1 - (uint32_t)rand_r(seed) % span;
        if (!is_among_text(blob + at, blob + size))
            break;
    }
    while (suits && at + 1 < places && !suits(blob + at))
        at++;
    return blob + at;
}

static void change_number(uint8_t *blob, uint32_t size, unsigned *seed)
{
    static const int32_t integers[] = {0, 1, 2, -1, -2, 17, 255, 4096, 65536, 1 << 30, INT32_MAX, INT32_MIN};
    static const double reals[] = {0,    1,    -1,   1e-300, 1e-9,  1e3,     1e6,      -1e6,
                                   1e11, 1e18, 1e29, 1e59,   1e300, DBL_MAX, INFINITY, NAN};
    int how = rand_r(seed) % 8;
    bool (*suits)(const uint8_t *) = how < 3 ? looks_real : how < 6 ? looks_whole : NULL;
    uint8_t *place = choose_place(blob, size, rand_r(seed) % 4 ? suits : NULL, seed);
    if (how < 3)
        memcpy(place, &reals[rand_r(seed) % EB_COUNT(reals)], sizeof(double));
    else if (how < 5)
        memcpy(place, &integers[rand_r(seed) % EB_COUNT(integers)], sizeof(int32_t));
    else if (how < 7)
        *place += (uint8_t)(rand_r(seed) % 9 - 4);
    else
        LLVMFuzzerMutate(place, sizeof(double), sizeof(double));
}

static size_t reshape(uint8_t *data, size_t size, size_t max_size, section part)
{
    size_t rest = size - part.start - part.size;
    memmove(data + max_size - rest, data + size - rest, rest);
    part.size = (uint32_t)LLVMFuzzerMutate(data + part.start, part.size, max_size - rest - part.start);
    memmove(data + part.start + part.size, data + max_size - rest, rest);
    memcpy(data + part.start - sizeof part.size, &part.size, sizeof part.size);
    return part.start + part.size + rest;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    section found[MOST_SECTIONS];
    int count = find_sections(data, size, found), how = rand_r(&seed) % 32;
    if (count == 0 || how == 0 || size > max_size)
        return LLVMFuzzerMutate(data, size, max_size);
    section part = found[rand_r(&seed) % count];
    if (rand_r(&seed) % 2) // larger sections have more to get wrong
        for (int i = 0, at = rand_r(&seed) % (int)size; i < count && found[i].start <= (size_t)at; i++)
            part = found[i];
    if (how < 3)
        return reshape(data, size, max_size, part);
    change_number(data + part.start, part.size, &seed);
    return size;
}
