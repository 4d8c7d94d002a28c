#include "fuzz.h"

#include <emberbox/present.h>

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { MEMORY_CAP = 256 << 20, WIDTH = 160, HEIGHT = 90 };

static size_t held;

void fuzz_fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("FINDING: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    abort();
}

static void *resize_within_cap(void *user, void *block, size_t old_size, size_t new_size)
{
    (void)user;
    old_size = block ? old_size : 0; // Lua passes the kind of a new object there
    if (new_size == 0) {
        held -= old_size;
        free(block);
        return NULL;
    }
    void *resized = new_size <= MEMORY_CAP - (held - old_size) ? realloc(block, new_size) : NULL;
    if (resized)
        held += new_size - old_size;
    return resized;
}

eb_allocator fuzz_allocator(void)
{
    return (eb_allocator){.resize = resize_within_cap};
}

eb_world_def fuzz_world_def(void)
{
    eb_world_def def = eb_world_default_def();
    def.allocator = fuzz_allocator();
    return def;
}

void fuzz_require_all_freed(void)
{
    if (held > 0)
        fuzz_fail("%zu bytes were not freed", held);
}

void fuzz_draw(const eb_world *world)
{
    eb_picture picture = {.arena.allocator = fuzz_allocator()};
    eb_buffer readings = {.allocator = fuzz_allocator()};
    eb_picture_begin(&picture, WIDTH, HEIGHT, (eb_look)(eb_world_tick(world) % (EB_LOOK_OXYGEN + 1)));
    if (eb_present_world(world, &picture) != EB_NO_MEMORY) {
        double point[3];
        eb_present_readings(world, eb_picture_pick(&picture, WIDTH / 2.0f, HEIGHT / 2.0f, point), &readings);
        for (int i = 0; i < picture.shape_count && i < 16; i++)
            eb_present_readings(world, picture.shapes[i].target, &readings);
    }
    eb_buffer_free(&readings);
    eb_picture_free(&picture);
}
