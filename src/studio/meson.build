# The studio's HTTP module. Only the `utility studio` command loads it; a game never does.

studio_sources = files('http.c')
microhttpd = dependency(
  'libmicrohttpd',
  version: '>=0.9.73',
  required: get_option('studio').disable_auto_if(meson.is_subproject()),
)
