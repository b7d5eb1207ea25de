#define _XOPEN_SOURCE 700 /* NOLINT: the name is POSIX's. */
#define _DARWIN_C_SOURCE  /* NOLINT: without it, macOS then hides st_mtimespec. */

#include "studio/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

#ifdef _WIN32
#include <direct.h>
#include <io.h>
#include <sys/locking.h>
#define realpath(path, buffer) _fullpath(buffer, path, 0)
#define mkdir(path, mode) _mkdir(path)
#define O_CLOEXEC _O_NOINHERIT
#endif

/* The absolute path, without links, or nil. */
static int real_path(lua_State *L) {
    char *whole = realpath(luaL_checkstring(L, 1), NULL);
    lua_pushstring(L, whole);
    free(whole);
    return 1;
}

/* A failure shows when something is written there. */
static int make_folder(lua_State *L) {
    (void)mkdir(luaL_checkstring(L, 1), 0700);
    return 0;
}

/* The number of the file at a path, and when it was last written, both as opaque strings; or
 * nothing. They tell of a file that was written anew with the same bytes. */
static int file_stamp(lua_State *L) {
    struct stat about;
    if (stat(luaL_checkstring(L, 1), &about) != 0)
        return 0;
#if defined __APPLE__
    const struct timespec written = about.st_mtimespec;
#elif defined _WIN32
    const struct timespec written = {.tv_sec = about.st_mtime};
#else
    const struct timespec written = about.st_mtim;
#endif
    const long long stamp[] = {(long long)about.st_ino, written.tv_sec, written.tv_nsec};
    lua_pushlstring(L, (const char *)stamp, sizeof *stamp);
    lua_pushlstring(L, (const char *)(stamp + 1), 2 * sizeof *stamp);
    return 2;
}

static bool lock_byte(int file, long place) {
#ifdef _WIN32
    return _lseek(file, place, SEEK_SET) == place && _locking(file, _LK_NBLCK, 1) == 0;
#else
    struct flock byte = {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = place, .l_len = 1};
    return fcntl(file, F_SETLK, &byte) == 0;
#endif
}

/* lock(path, place) holds one byte of a file until the process ends, however it does. It gives
 * true, false if another process has that byte, or nil and a reason. The file stays open, as to
 * close it would free all its locks, so every call must name the same one. */
static int lock(lua_State *L) {
    static int file = -1;
    const char *path = luaL_checkstring(L, 1);
    long place = (long)luaL_checknumber(L, 2);
    if (file < 0)
        file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    bool is_locked = file >= 0 && lock_byte(file, place);
    if (is_locked || (file >= 0 && (errno == EACCES || errno == EAGAIN))) {
        lua_pushboolean(L, is_locked);
        return 1;
    }
    const char *reason = strerror(errno);
    lua_pushnil(L);
    lua_pushstring(L, reason);
    return 2;
}

void ut_studio_add_file_functions(lua_State *L) {
    static const luaL_Reg functions[] = {{"real_path", real_path},
                                         {"make_folder", make_folder},
                                         {"file_stamp", file_stamp},
                                         {"lock", lock},
                                         {NULL, NULL}};
    ut_lua_setfuncs(L, functions, 0);
}
