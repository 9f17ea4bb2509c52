// The figures that need no mesh.
#pragma once
#include "check/metrics/footing.h"
#include "check/metrics/performance.h"

namespace understudy::measure {

/// Slide, floating and floor penetration. `witness` shows when the body is on its feet.
void measure_feet(const Performance& body, const Performance& witness, const Footing& footing,
                  Readings& readings);

/// Knee pops, jitter and the loop seam.
void measure_smoothness(const Performance& body, Readings& readings);

/// Limb error.
void measure_likeness(const Performance& result, const Performance& source, Readings& readings);

/// How much further a limb bone turns in one step than the source's, which is what FK would do.
void measure_pops(const Performance& result, const Performance& source, Readings& readings);

void measure_hip_height(const Performance& result, const Performance& source, Readings& readings);
void measure_drift(const Performance& result, const Performance& source, Readings& readings);

/// Whether the body sits, crawls or lies.
bool is_down(const Performance& body, int frame);

}  // namespace understudy::measure
