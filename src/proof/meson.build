# Only the tuning tools ask for proofs, so they go with the binding and not into the core library.
binding_sources += files(
  '../binding/proof.c',
  'bounds.c',
  'circuit.c',
  'claim.c',
  'compare.c',
  'enclose.c',
  'expand.c',
  'probe.c',
  'samples.c',
  'search.c',
  'split.c',
  'sum.c',
)
