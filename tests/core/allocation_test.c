// Refuses each allocation of what only C can call: saves, matter files, commands and pictures.
#include "support.h"

#include <emberbox/present.h>

#include <cjson/cJSON.h>

static heap counts;

static void refuse(long nth)
{
    counts.refuse = counts.requests + nth;
}

/// Whether the refusal was reached.
static bool stop_refusing(void)
{
    bool reached = counts.requests >= counts.refuse;
    counts.refuse = 0;
    return reached;
}

static eb_buffer file_bytes(const char *path)
{
    eb_buffer bytes = {0};
    FILE *file = fopen(path, "rb");
    ck_assert_ptr_nonnull(file);
    char chunk[4096];
    for (size_t size; (size = fread(chunk, 1, sizeof chunk, file)) > 0;)
        eb_buffer_append(&bytes, chunk, size);
    fclose(file);
    return bytes;
}

// ---- A world with every system

static eb_buffer everything;

static void read_everything(void)
{
    everything = file_bytes("tests/saves/2.save");
}

static void free_everything(void)
{
    eb_buffer_free(&everything);
}

static eb_world *load_everything(void)
{
    eb_world_def def = world_on(&counts);
    eb_world *world;
    OK(eb_world_load(&def, everything.data, everything.size, &world, NULL, NULL));
    return world;
}

static eb_status do_save(eb_world *world)
{
    eb_buffer out = {.allocator = world_on(&counts).allocator};
    eb_status status = eb_world_save(world, "note", 4, &out);
    eb_buffer_free(&out);
    return status;
}

static eb_status do_load(eb_world *world)
{
    eb_world_def def = world_on(&counts);
    eb_buffer attachment = {.allocator = def.allocator};
    eb_world *twin = NULL;
    eb_status status = eb_world_load(&def, everything.data, everything.size, &twin, &attachment, NULL);
    REQUIRE(status == EB_OK ? eb_world_fingerprint(twin) == eb_world_fingerprint(world) : !twin,
            "a wrong load");
    eb_world_destroy(twin);
    eb_buffer_free(&attachment);
    return status;
}

static const char NEW_MATTER[] =
    "{\"substances\": {\"elm\": {\"base\": \"oak\"}}, \"liquids\": {\"mead\": {\"base\": \"wine\"}},"
    " \"materials\": {\"grit\": {\"base\": \"sand\"}},"
    " \"soils\": {\"clay\": {\"replace\": true, \"base\": \"clay\", \"bulking\": 1.5}}}";

static eb_status do_set_matter(eb_world *world)
{
    return set_matter(world, NEW_MATTER, true);
}

static eb_status do_command(eb_world *world)
{
    return eb_world_command(world, "explosion.detonate",
                            "{\"at\": [4, 3, 5], \"tnt\": 0.1, \"burst\": \"surface\"}", NULL);
}

static eb_status do_present(eb_world *world)
{
    eb_picture picture = {.arena.allocator = world_on(&counts).allocator};
    eb_status status = EB_OK;
    for (int flat = 0; flat < 2 && status == EB_OK; flat++) { // a flat camera shows the sand
        eb_picture_begin(&picture, 160, 90, EB_LOOK_NATURAL);
        picture.has_camera = flat;
        picture.camera = (eb_camera){.flat = flat, .target = {32, 32}, .cells = 64};
        status = eb_present_world(world, &picture);
    }
    eb_picture_free(&picture);
    return status;
}

static eb_status (*const world_calls[])(eb_world *) = {do_save, do_load, do_set_matter, do_command,
                                                       do_present};

static uint64_t outcome(eb_world *world, eb_status (*call)(eb_world *))
{
    OK(call(world));
    OK(eb_world_step(world, 1.0 / 60));
    uint64_t fingerprint = eb_world_fingerprint(world);
    eb_world_destroy(world);
    ck_assert_uint_eq(counts.bytes, 0);
    return fingerprint;
}

START_TEST(each_refusal_is_an_error_that_leaves_the_world_as_it_was)
{
    uint64_t wanted = outcome(load_everything(), world_calls[_i]);
    eb_world *world = load_everything();
    uint64_t before = eb_world_fingerprint(world);
    int refusals = 0;
    for (long nth = 1;; refusals++) {
        size_t held = counts.bytes;
        refuse(nth);
        eb_status status = world_calls[_i](world);
        if (!stop_refusing())
            break;
        REQUIRE(status == EB_NO_MEMORY, "refusal %ld gave the status %d", nth, status);
        REQUIRE(eb_world_fingerprint(world) == before, "refusal %ld changed the world", nth);
        // A failed call may keep room that it reserved. It then asks for less, so the count starts again.
        nth = counts.bytes == held ? nth + 1 : 1;
    }
    ck_assert_int_gt(refusals, 0);
    OK(eb_world_step(world, 1.0 / 60));
    ck_assert_uint_eq(eb_world_fingerprint(world), wanted);
    eb_world_destroy(world);
    ck_assert_uint_eq(counts.bytes, 0);
}
END_TEST

// ---- The libraries that call malloc themselves

static void *cjson_malloc(size_t size)
{
    eb_allocator allocator = world_on(&counts).allocator;
    return eb_alloc(&allocator, size);
}

static void cjson_free(void *block)
{
    eb_allocator allocator = world_on(&counts).allocator;
    eb_free(&allocator, block);
}

START_TEST(each_refusal_to_cjson_is_an_error)
{
    cJSON_InitHooks(&(cJSON_Hooks){cjson_malloc, cjson_free});
    long nth = 0;
    for (bool reached = true; reached;) {
        eb_arena arena = {0};
        eb_value *value;
        refuse(++nth);
        eb_status status = eb_json_parse(&arena, "test.json", NEW_MATTER, strlen(NEW_MATTER), &value, NULL);
        reached = stop_refusing();
        ck_assert_int_eq(status, reached ? EB_NO_MEMORY : EB_OK);
        eb_arena_free(&arena);
        ck_assert_uint_eq(counts.bytes, 0);
    }
    ck_assert_int_gt(nth, 10);
    cJSON_InitHooks(NULL);
}
END_TEST

// zstd has no stable hook, so this program's malloc stands in front of glibc's. A sanitizer has its own
// there.
#if defined(__GLIBC__) && !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__) && \
    !defined(__clang__)
#define CAN_REFUSE_MALLOC
static long mallocs_until_refusal;

void *__libc_malloc(size_t size); // NOLINT(bugprone-reserved-identifier)
__attribute__((visibility("default"))) void *malloc(size_t size)
{
    return mallocs_until_refusal > 0 && --mallocs_until_refusal == 0 ? NULL : __libc_malloc(size);
}

START_TEST(each_refusal_to_zstd_is_an_error)
{
    eb_world *world = load_everything();
    long nth = 0;
    for (bool reached = true; reached;) {
        mallocs_until_refusal = ++nth;
        eb_status status = (_i ? do_load : do_save)(world);
        reached = mallocs_until_refusal == 0;
        mallocs_until_refusal = 0;
        ck_assert_int_eq(status, reached ? EB_NO_MEMORY : EB_OK);
    }
    ck_assert_int_gt(nth, 1);
    eb_world_destroy(world);
    ck_assert_uint_eq(counts.bytes, 0);
}
END_TEST
#endif

SUITE(allocation)
{
    TCase *tests = tcase_create("allocation");
    tcase_add_checked_fixture(tests, read_everything, free_everything);
    tcase_add_loop_test(tests, each_refusal_is_an_error_that_leaves_the_world_as_it_was, 0,
                        EB_COUNT(world_calls));
    tcase_add_test(tests, each_refusal_to_cjson_is_an_error);
#ifdef CAN_REFUSE_MALLOC
    tcase_add_loop_test(tests, each_refusal_to_zstd_is_an_error, 0, 2);
#endif
    return suite_of("allocation", tests);
}
