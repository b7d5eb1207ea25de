core_sources += files(
  'avx2.c',
  'avx512.c',
  'dispatch.c',
  'neon.c',
  'portable.c',
  'shape.c',
  'sse2.c',
)
