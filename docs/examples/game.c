// A game loop that hosts a scene, reloads it as it is edited, and gives it a function of the game's own.
//   cc game.c $(pkg-config --cflags --libs emberbox-host) -o game && ./game game_scene.lua
// Edit game_scene.lua while it runs. Ctrl-C ends it.
#include <emberbox/host_lua.h>

#include <stdio.h>
#include <time.h>

typedef struct game_state {
    char banner[128];
} game_state;

/// showBanner(text). It changes only what the player sees, so a tick that runs twice does no harm.
static int show_banner(lua_State *L)
{
    game_state *game = lua_touserdata(L, lua_upvalueindex(1));
    snprintf(game->banner, sizeof game->banner, "%s", luaL_checkstring(L, 1));
    return 0;
}

/// Each reload makes a new Lua state, and so calls this again.
static void add_functions(void *game, lua_State *L)
{
    lua_pushlightuserdata(L, game);
    lua_pushcclosure(L, show_banner, 1);
    lua_setglobal(L, "showBanner");
}

static void print_message(void *game, eb_message_kind kind, const char *text)
{
    (void)game;
    printf("%s%s\n", kind == EB_MESSAGE_PRINT ? "" : "warning: ", text);
}

/// Shows why a call failed, if it did.
static bool succeeded(const eb_host *host, eb_status status)
{
    if (status != EB_OK)
        fprintf(stderr, "%s\n", eb_host_error(host)->message);
    return status == EB_OK;
}

/// Stands in for a renderer, which would get shapes to draw from eb_host_draw. It shows ten frames a second.
static void show_frame(const eb_host *host, const game_state *game)
{
    printf("%5.1f s  %s\n", eb_world_time(eb_host_world(host)), game->banner);
    fflush(stdout);
    nanosleep(&(struct timespec){.tv_nsec = 100000000}, NULL);
}

static void play(eb_host *host, const game_state *game)
{
    bool running = true;
    while (!eb_host_info(host).finished) {
        // A reload that fails leaves the old code running.
        eb_input reload = eb_input_default(EB_INPUT_RELOAD);
        if (eb_host_poll(host) && succeeded(host, eb_host_submit(host, &reload)))
            running = true;
        // A tick that fails pauses the world until the next good save.
        running = running && succeeded(host, eb_host_tick(host));
        show_frame(host, game);
    }
}

int main(int count, char **arguments)
{
    game_state game = {""};
    eb_host_def def = eb_host_default_def();
    def.scene = count > 1 ? arguments[1] : "game_scene.lua";
    def.on_new_lua = add_functions;
    def.on_message = print_message;
    def.user = &game;

    eb_host *host;
    eb_error error;
    if (eb_host_create(&def, &host, &error) != EB_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    bool started = succeeded(host, eb_host_open(host)) && succeeded(host, eb_host_start(host));
    if (started)
        play(host, &game);
    eb_host_destroy(host);
    return !started;
}
