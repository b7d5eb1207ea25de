project(
  'utility',
  'c',
  version: '1.0.0',
  license: 'MIT',
  meson_version: '>=0.61.0',
  default_options: ['c_std=c11', 'buildtype=release', 'warning_level=3'],
)

cc = meson.get_compiler('c')

# A fused multiply-add rounds once where two instructions round twice, so it would change bits
# from one processor to the next. The other two flags only buy speed.
add_project_arguments(
  cc.get_supported_arguments('-ffp-contract=off', '-fno-math-errno', '-fno-plt'),
  language: 'c',
)

libm = cc.find_library('m', required: false)
with_lua = get_option('lua') != 'none'

subdir('src')
if with_lua
  subdir('lua/utility')
endif

check = dependency('check', required: get_option('tests').disable_auto_if(meson.is_subproject()))
if check.found()
  subdir('tests/c')
endif
if with_lua and not meson.is_subproject() and not get_option('tests').disabled()
  subdir('tests/bench')
endif
