/* Runs the Lua script that is named on the command line. */
#include <stdio.h>

typedef struct lua_State lua_State;
lua_State *luaL_newstate(void);
void luaL_openlibs(lua_State *);
int luaL_loadfilex(lua_State *, const char *path, const char *mode);
int lua_pcallk(lua_State *, int args, int results, int handler, long context, void *resume);
const char *lua_tolstring(lua_State *, int index, size_t *length);
void lua_close(lua_State *);

int main(int argc, char **argv) {
  lua_State *lua = luaL_newstate();
  luaL_openlibs(lua);
  int failed = luaL_loadfilex(lua, argv[1], NULL) || lua_pcallk(lua, 0, 0, 0, 0, NULL);
  if (failed) fprintf(stderr, "%s\n", lua_tolstring(lua, -1, NULL));
  lua_close(lua);
  return failed;
}
