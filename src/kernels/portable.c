/* The path that runs anywhere. */
#include "base/strict.h"

#include "kernels/scalar.h"

#define PATH_NAME "portable"
#define PATH_FUNCTION ut_kernels_portable
#include "kernels/generic/table.h"
