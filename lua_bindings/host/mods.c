#include "host/mods.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define GIVEN "--mod/"

static const char *given_folder(const eb_location *location, int index)
{
    const char *folder = location->mods;
    for (; index > 0; index--)
        folder += strlen(folder) + 1;
    return folder;
}

static bool is_same_folder(const char *path, const struct stat *other)
{
    struct stat about;
    return stat(path[0] ? path : ".", &about) == 0 && about.st_dev == other->st_dev &&
           about.st_ino == other->st_ino;
}

static bool was_given(const eb_location *location, const struct stat *folder)
{
    for (int i = 0; i < location->mod_count; i++) {
        if (is_same_folder(given_folder(location, i), folder))
            return true;
    }
    return false;
}

static eb_status add_mod(const char *folder, eb_location *location, eb_error *error)
{
    struct stat about;
    if (!folder || !folder[0])
        return eb_fail(error, EB_INVALID, "a mod's path is empty");
    if (stat(folder, &about) != 0)
        return eb_fail(error, EB_BAD_DATA, "%s: %s", folder,
                       errno == ENOENT ? "there is no such folder for a mod" : strerror(errno));
    if (!S_ISDIR(about.st_mode))
        return eb_fail(error, EB_BAD_DATA, "%s: a mod is a folder; give the one that holds this file",
                       folder);
    if (!location->bundled && is_same_folder(location->folder, &about))
        return eb_fail(error, EB_BAD_DATA, "%s: this is the scene's own folder, so it cannot be a mod too",
                       folder);
    if (was_given(location, &about))
        return EB_OK;
    size_t used = (size_t)(given_folder(location, location->mod_count) - location->mods);
    size_t length = strlen(folder);
    if (used + length + 2 > sizeof location->mods)
        return eb_fail(error, EB_LIMIT, "the mods' paths may have %zu bytes in all", sizeof location->mods);
    snprintf(location->mods + used, length + 2, "%s%s", folder, folder[length - 1] == '/' ? "" : "/");
    location->mod_count++;
    return EB_OK;
}

eb_status eb_locate_mods(const char *const *folders, int count, eb_location *location, eb_error *error)
{
    if (count < 0 || (count > 0 && !folders))
        return eb_fail(error, EB_INVALID, "mods must hold mod_count folders");
    if (count > EB_MAX_MODS)
        return eb_fail(error, EB_LIMIT, "at most %d mods may be given", EB_MAX_MODS);
    for (int i = 0; i < count; i++)
        EB_TRY(add_mod(folders[i], location, error));
    return EB_OK;
}

/// Unpacking a zip from macOS leaves "__MACOSX", and an underscore is a handy way to switch a mod off.
static int may_be_mod(const struct dirent *entry)
{
    return entry->d_name[0] != '.' && entry->d_name[0] != '_' && !strpbrk(entry->d_name, "\r\n");
}

int eb_list_mods(const eb_location *location, eb_buffer *out)
{
    for (int i = 0; i < location->mod_count; i++)
        eb_buffer_print(out, GIVEN "%d/\n", i + 1);
    char path[EB_SOURCE_PATH_SIZE];
    if (!eb_source_path(location, EB_MODS_FOLDER, path))
        return 0;
    struct dirent **entries;
    int count = scandir(path, &entries, may_be_mod, eb_entries_by_bytes);
    if (count < 0)
        return errno == ENOENT || errno == ENOTDIR ? 0 : errno;
    for (int i = 0; i < count; i++) {
        struct stat about;
        snprintf(path, sizeof path, "%s" EB_MODS_FOLDER "%s", location->folder, entries[i]->d_name);
        if (stat(path, &about) == 0 && S_ISDIR(about.st_mode) && !was_given(location, &about))
            eb_buffer_print(out, EB_MODS_FOLDER "%s/\n", entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
    return 0;
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

int eb_mod_root_length(const char *name)
{
    if (!starts_with(name, GIVEN) && !starts_with(name, EB_MODS_FOLDER))
        return 0;
    const char *end = strchr(strchr(name, '/') + 1, '/');
    return end ? (int)(end + 1 - name) : 0;
}

bool eb_source_path(const eb_location *location, const char *name, char path[EB_SOURCE_PATH_SIZE])
{
    int root = starts_with(name, GIVEN) ? eb_mod_root_length(name) : 0;
    long number = root ? strtol(name + strlen(GIVEN), NULL, 10) : 0;
    bool on_disk = root ? number >= 1 && number <= location->mod_count : !location->bundled;
    if (on_disk && root)
        snprintf(path, EB_SOURCE_PATH_SIZE, "%s%s", given_folder(location, (int)number - 1), name + root);
    else
        snprintf(path, EB_SOURCE_PATH_SIZE, "%s%s", on_disk ? location->folder : "", name);
    return on_disk;
}
