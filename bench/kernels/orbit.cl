// --grid 65536 --group 256
// --buf 0=f64:65536 --buf 1=f64:65536:random --arg 2=u32:200
// --tolerance 0=rel:1e-9
// Doubles: leapfrog steps around a point mass, with a division and a square root in each.
kernel void orbit(global double *radius, global const double *speed, uint steps) {
  size_t id = get_global_id(0);
  double x = 1, y = 0, u = 0, v = 0.9 + 0.3 * speed[id];
  for (uint i = 0; i < steps; i++) {
    double square = x * x + y * y, pull = 0.01 / (square * sqrt(square));
    u -= x * pull;
    v -= y * pull;
    x += 0.01 * u;
    y += 0.01 * v;
  }
  radius[id] = sqrt(x * x + y * y);
}
