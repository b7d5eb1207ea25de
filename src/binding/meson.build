binding_sources = files(
)
