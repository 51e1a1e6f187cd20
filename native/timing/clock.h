// The two clocks that a trial is timed by. Only differences between readings mean anything.
#pragma once

namespace timing {

double WallSeconds();

// The calling thread's own CPU time. It stands still while another program has the core, so a
// busy server gives usable samples. Where the system counts it only in ticks, as Windows and some
// sandboxes do, this is the wall clock.
double ThreadSeconds();

}  // namespace timing
