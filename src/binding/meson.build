binding_sources = files(
  'box.c',
  'call.c',
  'curve.c',
  'decide.c',
  'decide_all.c',
  'fetch.c',
  'frame.c',
  'gather.c',
  'module.c',
  'plan.c',
  'program.c',
  'report.c',
)
