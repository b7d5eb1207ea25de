/* `utility.http`: libmicrohttpd for the studio, on loopback, in the caller's thread.
 *
 *   local server = assert(http.listen(port, largest_body))
 *   server:poll(milliseconds, function(request) return status, headers, body end)
 *
 * A request is { method, path, headers, body }. Header names are in lower case, and `body` is nil
 * if it is too large. What to answer is the handler's business. */
#define _POSIX_C_SOURCE 200809L /* NOLINT: the name is POSIX's. */
#define _DARWIN_C_SOURCE        /* NOLINT: without it, macOS then hides INADDR_LOOPBACK. */

#include "binding/values/compat.h"
#include "studio/files.h"

#include <errno.h>
#include <microhttpd.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#ifndef _WIN32
#include <netinet/in.h>
#endif

#define SERVER "utility.http.server"

enum { MOST_CONNECTIONS = 128, IDLE_SECONDS = 60, HANDLER_INDEX = 3 };

typedef struct server {
    struct MHD_Daemon *daemon;
    size_t largest_body;
    lua_State *L; /* Only during `poll`. */
    bool failed;  /* The handler raised, and its error is on top of the stack. */
    int served;
} server;

typedef struct request {
    struct MHD_Connection *connection;
    const char *method, *path;
    char *body;
    size_t size;
    bool too_large;
    struct MHD_Response *response;
    unsigned status;
} request;

typedef struct header_list {
    const char *names[128], *values[128];
    int count;
} header_list;

/* Only collects: a Lua error must not unwind through the library. */
static enum MHD_Result collect_header(void *data, enum MHD_ValueKind kind, const char *name,
                                      const char *value) {
    header_list *list = data;
    (void)kind;
    list->names[list->count] = name;
    list->values[list->count++] = value ? value : "";
    return list->count < (int)(sizeof list->names / sizeof *list->names) ? MHD_YES : MHD_NO;
}

static void push_lower_case(lua_State *L, const char *name) {
    luaL_Buffer buffer;
    luaL_buffinit(L, &buffer);
    for (; *name; name++)
        luaL_addchar(&buffer, (char)(*name >= 'A' && *name <= 'Z' ? *name - 'A' + 'a' : *name));
    luaL_pushresult(&buffer);
}

/* A header that comes twice has its values joined by a comma, as HTTP defines. */
static void push_headers(lua_State *L, struct MHD_Connection *connection) {
    header_list list = {.count = 0};
    MHD_get_connection_values(connection, MHD_HEADER_KIND, collect_header, &list);
    lua_newtable(L);
    for (int i = 0; i < list.count; i++) {
        push_lower_case(L, list.names[i]);
        lua_pushvalue(L, -1);
        lua_rawget(L, -3);
        const char *earlier = lua_tostring(L, -1);
        lua_pushfstring(L, "%s%s%s", earlier ? earlier : "", earlier ? ", " : "", list.values[i]);
        lua_remove(L, -2);
        lua_rawset(L, -3);
    }
}

static void push_request(lua_State *L, const request *asked) {
    lua_newtable(L);
    lua_pushstring(L, asked->method);
    lua_setfield(L, -2, "method");
    lua_pushstring(L, asked->path);
    lua_setfield(L, -2, "path");
    push_headers(L, asked->connection);
    lua_setfield(L, -2, "headers");
    if (!asked->too_large) {
        lua_pushlstring(L, asked->body ? asked->body : "", asked->size);
        lua_setfield(L, -2, "body");
    }
}

/* Protected; its arguments are the request and the handler. */
static int call_handler(lua_State *L) {
    request *asked = lua_touserdata(L, 1);
    size_t size = 0;
    push_request(L, asked);
    lua_call(L, 1, 3);
    asked->status = (unsigned)luaL_checkinteger(L, 2);
    luaL_checktype(L, 3, LUA_TTABLE);
    const char *body = luaL_checklstring(L, 4, &size);
    asked->response = MHD_create_response_from_buffer(size, (void *)body, MHD_RESPMEM_MUST_COPY);
    for (lua_pushnil(L); asked->response && lua_next(L, 3); lua_pop(L, 1))
        MHD_add_response_header(asked->response, luaL_checkstring(L, -2), luaL_checkstring(L, -1));
    return 0;
}

static enum MHD_Result answer(server *self, request *asked) {
    lua_State *L = self->L;
    if (self->failed)
        return MHD_NO;
    lua_pushvalue(L, HANDLER_INDEX + 1);
    lua_pushlightuserdata(L, asked);
    lua_pushvalue(L, HANDLER_INDEX);
    self->failed = lua_pcall(L, 2, 0, 0) != 0;
    self->served++;
    if (self->failed || !asked->response)
        return MHD_NO;
    return MHD_queue_response(asked->connection, asked->status, asked->response);
}

static bool announces_too_much(const server *self, struct MHD_Connection *connection) {
    const char *length = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Content-Length");
    return length && strtoull(length, NULL, 10) > self->largest_body;
}

/* No answer can be sent in the middle of a body, so one that outgrows the limit is cut off. */
static enum MHD_Result take_part(const server *self, request *asked, const char *part,
                                 size_t *size) {
    char *body = *size <= self->largest_body - asked->size
                     ? realloc(asked->body, asked->size + *size)
                     : NULL;
    if (!body)
        return MHD_NO;
    memcpy(body + asked->size, part, *size);
    asked->body = body;
    asked->size += *size;
    *size = 0;
    return MHD_YES;
}

/* Called once for the headers, once for each part of the body, and once at its end. */
static enum MHD_Result on_request(void *data, struct MHD_Connection *connection, const char *path,
                                  const char *method, const char *version, const char *part,
                                  size_t *size, void **slot) {
    server *self = data;
    request *asked = *slot;
    (void)version;
    if (asked)
        return *size > 0 ? take_part(self, asked, part, size) : answer(self, asked);
    *slot = asked = malloc(sizeof *asked);
    if (!asked)
        return MHD_NO;
    *asked = (request){.connection = connection, .method = method, .path = path};
    asked->too_large = announces_too_much(self, connection);
    return asked->too_large ? answer(self, asked) : MHD_YES;
}

static void on_completed(void *data, struct MHD_Connection *connection, void **slot,
                         enum MHD_RequestTerminationCode code) {
    request *asked = *slot;
    (void)data, (void)connection, (void)code;
    if (!asked)
        return;
    if (asked->response)
        MHD_destroy_response(asked->response);
    free(asked->body);
    free(asked);
    *slot = NULL;
}

static server *check_idle(lua_State *L) {
    server *self = luaL_checkudata(L, 1, SERVER);
    luaL_argcheck(L, self->daemon && !self->L, 1, "the server is closed, or is answering");
    return self;
}

/* Waits at most that long for traffic, and returns how many requests it answered. */
static int server_poll(lua_State *L) {
    server *self = check_idle(L);
    int32_t milliseconds = (int32_t)luaL_checkinteger(L, 2);
    luaL_checktype(L, HANDLER_INDEX, LUA_TFUNCTION);
    lua_settop(L, HANDLER_INDEX);
    lua_pushcfunction(L, call_handler); /* Here, since under LuaJIT pushing it may raise. */
    self->L = L, self->failed = false, self->served = 0;
    MHD_run_wait(self->daemon, milliseconds);
    self->L = NULL;
    if (self->failed)
        return lua_error(L);
    lua_pushinteger(L, self->served);
    return 1;
}

static int server_port(lua_State *L) {
    lua_pushinteger(L, MHD_get_daemon_info(check_idle(L)->daemon, MHD_DAEMON_INFO_BIND_PORT)->port);
    return 1;
}

static int server_close(lua_State *L) {
    server *self = luaL_checkudata(L, 1, SERVER);
    if (self->daemon && !self->L) {
        MHD_stop_daemon(self->daemon);
        self->daemon = NULL;
    }
    return 0;
}

/* Gives a server, or nil and the reason. Port 0 is any free one. */
static int http_listen(lua_State *L) {
    lua_Integer port = luaL_checkinteger(L, 1), largest_body = luaL_checkinteger(L, 2);
    luaL_argcheck(L, port >= 0 && port <= UINT16_MAX, 1, "not a port");
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons((uint16_t)port)};
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);

    server *self = lua_newuserdata(L, sizeof *self);
    *self = (server){.largest_body = (size_t)largest_body};
    luaL_getmetatable(L, SERVER);
    lua_setmetatable(L, -2);
    errno = 0;
    self->daemon =
        MHD_start_daemon(MHD_NO_FLAG, (uint16_t)port, NULL, NULL, on_request, self,
                         MHD_OPTION_SOCK_ADDR, &address, MHD_OPTION_NOTIFY_COMPLETED, on_completed,
                         NULL, MHD_OPTION_CONNECTION_LIMIT, (unsigned)MOST_CONNECTIONS,
                         MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS, MHD_OPTION_END);
    if (self->daemon)
        return 1;
    const char *reason = errno ? strerror(errno) : "it is not available";
    lua_pushnil(L);
    lua_pushstring(L, reason);
    return 2;
}

/* Seconds that never run backwards, to share time between requests and background work. */
static int http_clock(lua_State *L) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    lua_pushnumber(L, (double)now.tv_sec + (double)now.tv_nsec * 1e-9);
    return 1;
}

static volatile sig_atomic_t caught_signal;

/* A second one ends the process at once. */
static void note_signal(int number) {
    caught_signal = number;
    (void)signal(number, SIG_DFL);
}

#ifdef SIGHUP
/* A terminal that closes and its shell each send one. */
static void note_hangup(int number) {
    (void)signal(number, SIG_IGN);
    caught_signal = number;
}
#endif

/* Lua's own way with Ctrl+C is an error, which any pcall on the way might swallow. */
static int http_catch_signals(lua_State *L) {
    (void)L;
    (void)signal(SIGINT, note_signal);
    (void)signal(SIGTERM, note_signal);
#ifdef SIGHUP
    if (signal(SIGHUP, note_hangup) == SIG_IGN) /* As under nohup. */
        (void)signal(SIGHUP, SIG_IGN);
#endif
    return 0;
}

/* The number of the signal that was caught, or 0. */
static int http_caught_signal(lua_State *L) {
    lua_pushinteger(L, caught_signal);
    return 1;
}

int luaopen_utility_http(lua_State *L) {
    static const luaL_Reg methods[] = {{"poll", server_poll},
                                       {"port", server_port},
                                       {"close", server_close},
                                       {"__gc", server_close},
                                       {NULL, NULL}};
    static const luaL_Reg functions[] = {{"listen", http_listen},
                                         {"clock", http_clock},
                                         {"catch_signals", http_catch_signals},
                                         {"caught_signal", http_caught_signal},
                                         {NULL, NULL}};
    luaL_newmetatable(L, SERVER);
    ut_lua_setfuncs(L, methods, 0);
    lua_pushvalue(L, -1);
    lua_setfield(L, -2, "__index");
    lua_newtable(L);
    ut_lua_setfuncs(L, functions, 0);
    ut_studio_add_file_functions(L);
    return 1;
}
