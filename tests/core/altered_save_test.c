// Saves with one number changed and no checksum to give that away, as the fuzzer of saves has found them.
#include "fluids_support.h"

#include <emberbox/volcano.h>

/// The world's snapshot, with `size` bytes replaced at `offset` from the first place that holds `mark`.
typedef struct alteration {
    const void *mark;
    size_t mark_size, offset;
    const void *bytes;
    size_t size;
} alteration;

static void check_refused(eb_world *world, alteration change)
{
    eb_buffer saved = {0};
    OK(eb_world_snapshot(world, &saved));
    size_t at = 0;
    while (at + change.mark_size <= saved.size && memcmp(saved.data + at, change.mark, change.mark_size) != 0)
        at++;
    ck_assert_uint_le(at + change.offset + change.size, saved.size);
    memcpy(saved.data + at + change.offset, change.bytes, change.size);
    eb_world_def def = eb_world_default_def();
    eb_world *loaded = NULL;
    eb_error error;
    ck_assert_int_eq(eb_world_restore(&def, saved.data, saved.size, &loaded, &error), EB_BAD_DATA);
    MENTIONS(error.message, "out of range");
    eb_buffer_free(&saved);
    eb_world_destroy(world);
}

START_TEST(a_clock_too_late_for_its_timers_is_refused)
{
    eb_world *world = new_world();
    OK(eb_world_step(world, 0.375));
    OK(eb_world_step(world, 1));
    check_refused(world, (alteration){&(double){0.375}, sizeof(double), 0, &(double){1e300}, sizeof(double)});
}
END_TEST

START_TEST(a_count_of_timers_with_no_room_to_grow_is_refused)
{
    eb_world *world = new_world();
    int64_t id = 0;
    for (int i = 0; i < 777; i++)
        OK(eb_world_after(world, 1, "bell", NULL, 0, &id));
    check_refused(world, (alteration){&id, sizeof id, 0, &(int64_t){INT64_MAX}, sizeof id});
}
END_TEST

START_TEST(a_count_of_discharged_cells_with_no_room_to_grow_is_refused)
{
    eb_world *world = new_world();
    eb_sand_def def = eb_sand_default_def();
    def.width = def.height = 8;
    eb_sand_system *system;
    OK(eb_world_install_sand(world, &def, &system));
    eb_pressure_source source;
    eb_record_defaults(&eb_pressure_source_record, &source);
    source.x = source.y = 4;
    snprintf(source.material, sizeof source.material, "water");
    int32_t id;
    OK(eb_sand_add_pressure_source(system->grid, &source, &id));
    size_t length = strlen("discharged");
    check_refused(world, (alteration){"discharged", length, length, &(int64_t){INT64_MAX}, sizeof(int64_t)});
}
END_TEST

START_TEST(a_mixture_whose_shares_come_to_nothing_is_refused)
{
    cellar room = open_cellar();
    stand(&room, "the can", tumbler(0.1, 0.2, "water", 1), POINT(0, 0, 0));
    // After its id come its litres, its temperature, its count of liquids, the one liquid, and that one's
    // share.
    size_t offset = 2 * sizeof(double) + 2 * sizeof(int32_t);
    check_refused(room.world, (alteration){"the can", strlen("the can"), strlen("the can") + offset,
                                           &(double){0}, sizeof(double)});
}
END_TEST

SUITE(altered_save)
{
    TCase *tests = tcase_create("altered_save");
    tcase_add_test(tests, a_clock_too_late_for_its_timers_is_refused);
    tcase_add_test(tests, a_count_of_timers_with_no_room_to_grow_is_refused);
    tcase_add_test(tests, a_count_of_discharged_cells_with_no_room_to_grow_is_refused);
    tcase_add_test(tests, a_mixture_whose_shares_come_to_nothing_is_refused);
    return suite_of("altered_save", tests);
}
