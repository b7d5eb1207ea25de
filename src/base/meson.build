core_sources += files(
  'error.c',
  'memo.c',
  'memory.c',
  'sort.c',
)
