/* Line of sight. */
#ifndef UT_SPACE_SIGHT_H
#define UT_SPACE_SIGHT_H

#include "space/cells.h"

/* Whether no wall is between two places, leaving out their own cells. Nothing sees or is seen from
 * a coordinate that is not usual. */
bool ut_sees(const ut_grid *walls, ut_point from, ut_point to);

#endif
