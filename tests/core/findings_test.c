// Salvage against the strict readers, on matter files that have been damaged at random.
#include "support.h"

#include <emberbox/findings.h>
#include <emberbox/fluids.h>

#ifndef DAMAGED_FILES
#define DAMAGED_FILES 3000
#endif

static const char SOUND[] =
    "{ \"liquids\": { // drinks\n"
    "  \"mead\": { \"base\": \"beer\", \"viscosity\": 2.5, \"tags\": [\"a\", \"b\"],\n"
    "    \"drink\": { \"thirst\": 10 }, },\n"
    "  \"ink\": { \"color\": \"#102030\", /* dark */ \"flammable\": false } },\n"
    "\"films\": { \"mead\": { \"base\": \"blood\", \"liquid\": \"mead\" } } }";

static void damage(eb_rng *rng, char *text)
{
    static const char marks[] = "{}[]\",:/*\\ \n0a-";
    for (int count = 1 + (int)(eb_rng_next(rng) % 3); count > 0; count--)
        text[eb_rng_next(rng) % (sizeof SOUND - 1)] = marks[eb_rng_next(rng) % (sizeof marks - 1)];
}

static bool is_among(const eb_findings *findings, const char *message)
{
    for (int i = 0; i < findings->count; i++) {
        if (strcmp(findings->messages[i], message) == 0)
            return true;
    }
    return false;
}

static bool fluids_take(const eb_value *files)
{
    eb_world *world = new_world();
    eb_fluids_def def = eb_fluids_default_def();
    bool taken = eb_world_set_matter(world, files, false) == EB_OK &&
                 eb_world_install_fluids(world, &def, &(eb_fluids *){NULL}) == EB_OK;
    eb_world_destroy(world);
    return taken;
}

static void check_matter(eb_findings *findings, eb_value *file, const char *text)
{
    eb_value *files = eb_value_new(&findings->arena, EB_ARRAY);
    eb_value_append(files, NULL, file);
    bool was_sound = findings->count == 0 && fluids_take(files);
    OK(eb_matter_salvage(findings, files, NULL));
    REQUIRE(was_sound == (findings->count == 0), "%d findings in %s", findings->count, text);
    REQUIRE(fluids_take(files), "what is left is refused: %s", text);
}

START_TEST(salvage_finds_what_the_strict_reader_does_and_leaves_what_it_takes)
{
    eb_rng rng = eb_rng_stream(1, "damage");
    int several = 0;
    for (int i = 0; i < DAMAGED_FILES; i++) {
        char text[sizeof SOUND];
        memcpy(text, SOUND, sizeof SOUND);
        damage(&rng, text);
        eb_findings findings = {0};
        eb_value *strict, *salvaged;
        eb_error error;
        bool parses = eb_json_parse(&findings.arena, "f", text, strlen(text), &strict, &error) == EB_OK;
        OK(eb_json_salvage(&findings, "f", text, strlen(text), &salvaged));
        REQUIRE(parses ? findings.count == 0 : is_among(&findings, error.message), "they differ on %s", text);
        if (salvaged && i % 30 == 0)
            check_matter(&findings, salvaged, text);
        for (int n = 0; n < findings.count; n++)
            REQUIRE(strncmp(findings.messages[n], "f:", 2) == 0, "no place in %s", findings.messages[n]);
        several += findings.count > 1;
        eb_findings_free(&findings);
    }
    ck_assert_int_gt(several, 0);
}
END_TEST

SUITE(findings)
{
    TCase *tests = tcase_create("findings");
    tcase_add_test(tests, salvage_finds_what_the_strict_reader_does_and_leaves_what_it_takes);
    return suite_of("findings", tests);
}
