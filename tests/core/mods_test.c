// Mods, given to a host from C.
#include "host/state.h"
#include "support.h"

#include <sys/stat.h>
#include <unistd.h>

static const struct {
    const char *name, *text;
} files[] = {
    {"given", NULL},
    {"mods", NULL},
    {"mods/beside", NULL},
    {"given/teak.json", "{\"substances\": {\"teak\": {\"base\": \"oak\", \"density\": 650}}}"},
    {"given/mass.lua", "return 3"},
    {"mods/beside/mod.lua",
     "return function(scene) function scene.setup(world, state)\n"
     "  require('emberbox.chemistry').install(world):place('teak', require('mass'), 0.1, 0, 0, 0)\n"
     "  state.fault = select(2, pcall(require, 'faulty')) end end"},
    {"given/faulty.lua", "error('this has the name of its file')"},
};

static void write_text(const char *name, const char *text)
{
    FILE *file = fopen(name, "w");
    ck_assert(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static eb_host *started(const char *const *mods, int count)
{
    eb_host_def def = eb_host_default_def();
    def.scene = "scene.lua";
    def.mods = mods;
    def.mod_count = count;
    eb_host *host = NULL;
    OK(eb_host_create(&def, &host, NULL));
    REQUIRE(eb_host_open(host) == EB_OK && eb_host_start(host) == EB_OK, "%s", eb_host_error(host)->message);
    return host;
}

static uint64_t fingerprint(eb_host *host)
{
    uint64_t digest = 0;
    OK(eb_host_fingerprint(host, &digest));
    return digest;
}

START_TEST(a_pack_repeats_a_load_with_no_mods_and_no_files)
{
    char folder[] = "/tmp/emberbox-test-XXXXXX", given[64];
    ck_assert(mkdtemp(folder) && chdir(folder) == 0);
    snprintf(given, sizeof given, "%s/given", folder);
    write_text("scene.lua", "return {}");
    for (int i = 0; i < EB_COUNT(files); i++) {
        if (files[i].text)
            write_text(files[i].name, files[i].text);
        else
            ck_assert_int_eq(mkdir(files[i].name, 0700), 0);
    }
    eb_host *modded = started((const char *[]){given}, 1);
    eb_buffer pack = {0};
    eb_sources_pack(&modded->now.script->code->sources, &pack);
    for (size_t at = 0; at < pack.size; at++)
        REQUIRE(strncmp(pack.data + at, folder, strlen(folder)) != 0, "the pack holds a path");

    for (int i = EB_COUNT(files) - 1; i >= 0; i--)
        ck_assert_int_eq(remove(files[i].name), 0);
    eb_host *bare = started(NULL, 0);
    ck_assert(remove("scene.lua") == 0 && remove(folder) == 0);
    ck_assert_uint_ne(fingerprint(bare), fingerprint(modded));
    eb_input restart = eb_input_default(EB_INPUT_RESTART);
    restart.files = pack.data;
    restart.files_size = pack.size;
    REQUIRE(eb_host_submit(bare, &restart) == EB_OK, "%s", eb_host_error(bare)->message);
    ck_assert_uint_eq(fingerprint(bare), fingerprint(modded));
    eb_buffer_free(&pack);
    eb_host_destroy(bare);
    eb_host_destroy(modded);
}
END_TEST

START_TEST(a_pack_cannot_name_a_mod_outside_the_scene)
{
    char folder[] = "/tmp/emberbox-test-XXXXXX";
    ck_assert(mkdtemp(folder) && chdir(folder) == 0 && mkdir("scene", 0700) == 0);
    write_text("mod.lua", "error('outside')");
    ck_assert(chdir("scene") == 0);
    write_text("scene.lua", "return {}");
    eb_host *host = started(NULL, 0);
    eb_input restart = eb_input_default(EB_INPUT_RESTART);
    restart.files = "mods/\0\4\0\0\0../\n"; // the list of mods, and its size
    restart.files_size = 14;
    REQUIRE(eb_host_submit(host, &restart) == EB_OK, "%s", eb_host_error(host)->message);
    eb_host_destroy(host);
    ck_assert(remove("scene.lua") == 0 && chdir("..") == 0 && remove("scene") == 0 &&
              remove("mod.lua") == 0 && remove(folder) == 0);
}
END_TEST

START_TEST(a_bad_list_of_mods_is_refused)
{
    eb_host_def def = eb_host_default_def();
    def.scene = "campfire";
    def.mod_count = 1;
    eb_host *host = NULL;
    ck_assert_int_eq(eb_host_create(&def, &host, NULL), EB_INVALID);
    def.mods = (const char * [EB_MAX_MODS + 1]){NULL};
    ck_assert_int_eq(eb_host_create(&def, &host, NULL), EB_INVALID);
    def.mod_count = EB_MAX_MODS + 1;
    ck_assert_int_eq(eb_host_create(&def, &host, NULL), EB_LIMIT);
    ck_assert_ptr_null(host);
}
END_TEST

SUITE(mods)
{
    TCase *tests = tcase_create("mods");
    tcase_add_test(tests, a_pack_repeats_a_load_with_no_mods_and_no_files);
    tcase_add_test(tests, a_pack_cannot_name_a_mod_outside_the_scene);
    tcase_add_test(tests, a_bad_list_of_mods_is_refused);
    return suite_of("mods", tests);
}
