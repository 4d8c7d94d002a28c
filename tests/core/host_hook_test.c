// Functions that an embedder adds to a scene's Lua.
#include "support.h"

#include <emberbox/timeline.h>

#include <lauxlib.h>
#include <unistd.h>

typedef struct game {
    int states;
    bool refuse;
} game;

static char path[64];

static int l_set_rain(lua_State *L)
{
    eb_weather weather = {.rain = luaL_checknumber(L, 1)};
    OK(eb_world_set_weather(eb_host_calling_world(L, true), &weather));
    return 0;
}

static int l_rain(lua_State *L)
{
    lua_pushnumber(L, eb_world_weather(eb_host_calling_world(L, false)).rain);
    return 1;
}

static void add_functions(void *user, lua_State *L)
{
    game *embedder = user;
    embedder->states++;
    if (embedder->refuse)
        luaL_error(L, "the game says no");
    lua_register(L, "setRain", l_set_rain);
    lua_register(L, "rain", l_rain);
}

static eb_host *started(game *embedder, const char *scene)
{
    snprintf(path, sizeof path, "/tmp/emberbox-hook-XXXXXX");
    int file = mkstemp(path);
    ck_assert(file >= 0 && write(file, scene, strlen(scene)) > 0 && close(file) == 0);
    eb_host_def def = eb_host_default_def();
    def.scene = path;
    def.on_new_lua = add_functions;
    def.user = embedder;
    def.keep_history = true;
    eb_host *host = NULL;
    OK(eb_host_create(&def, &host, NULL));
    REQUIRE(eb_host_open(host) == EB_OK && eb_host_start(host) == EB_OK, "%s", eb_host_error(host)->message);
    return host;
}

static void finish(eb_host *host)
{
    eb_host_destroy(host);
    remove(path);
}

static eb_status submit(eb_host *host, eb_input_type type)
{
    eb_input input = eb_input_default(type);
    return eb_host_submit(host, &input);
}

static double rain_after_a_tick(eb_host *host)
{
    REQUIRE(eb_host_tick(host) == EB_OK, "%s", eb_host_error(host)->message);
    return eb_world_weather(eb_host_world(host)).rain;
}

static const char RISING_RAIN[] = "local set = assert(setRain)\n"
                                  "return { setup = function() set(10) end,\n"
                                  "  update = function() set(rain() + 1) end }";

START_TEST(added_functions_outlast_a_reload_a_restart_a_load_and_a_rewind)
{
    game embedder = {0};
    eb_host *host = started(&embedder, RISING_RAIN);
    NEAR(rain_after_a_tick(host), 11, 0);
    OK(submit(host, EB_INPUT_RELOAD));
    NEAR(rain_after_a_tick(host), 12, 0);
    eb_buffer save = {0};
    OK(eb_host_save(host, &save));
    OK(submit(host, EB_INPUT_RESTART));
    NEAR(rain_after_a_tick(host), 11, 0); // so `setup` wrote to the new world, and not the old
    OK(eb_host_load(host, "save", save.data, save.size));
    NEAR(rain_after_a_tick(host), 13, 0);
    ck_assert_int_eq(embedder.states, 4);
    OK(eb_host_seek(host, 1));
    NEAR(rain_after_a_tick(host), 12, 0);
    eb_buffer_free(&save);
    finish(host);
}
END_TEST

START_TEST(an_error_in_the_hook_fails_the_reload_and_the_old_code_runs_on)
{
    game embedder = {0};
    eb_host *host = started(&embedder, RISING_RAIN);
    embedder.refuse = true;
    ck_assert_int_eq(submit(host, EB_INPUT_RELOAD), EB_BAD_DATA);
    MENTIONS(eb_host_error(host)->message, "the game says no");
    NEAR(rain_after_a_tick(host), 11, 0);
    finish(host);
}
END_TEST

START_TEST(an_added_function_cannot_write_from_a_callback_that_only_reads)
{
    game embedder = {0};
    eb_host *host = started(&embedder, "return { report = function()\nsetRain(rain() + 5) end }");
    eb_arena arena = {0};
    eb_value *report;
    ck_assert_int_eq(eb_host_report(host, &arena, &report), EB_BAD_DATA);
    MENTIONS(eb_host_error(host)->message, ":2: this call changes the world, but report may only read");
    NEAR(rain_after_a_tick(host), 0, 0);
    eb_arena_free(&arena);
    finish(host);
}
END_TEST

SUITE(host_hook)
{
    TCase *tests = tcase_create("host_hook");
    tcase_add_test(tests, added_functions_outlast_a_reload_a_restart_a_load_and_a_rewind);
    tcase_add_test(tests, an_error_in_the_hook_fails_the_reload_and_the_old_code_runs_on);
    tcase_add_test(tests, an_added_function_cannot_write_from_a_callback_that_only_reads);
    return suite_of("host_hook", tests);
}
