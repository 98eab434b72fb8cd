// --grid 1048576 --group 256
// --buf 0=f32:7340032:random --arg 1=f32:0.01
// --tolerance 0=abs:1e-5
// An array of structures, updated in place, with stores that some lanes skip.
typedef struct {
  float x, y, z, u, v, w, life;
} Particle;

kernel void particles(global Particle *all, float step) {
  global Particle *mine = all + get_global_id(0);
  if (mine->life < 0.25f) return;
  mine->x += step * mine->u;
  mine->y += step * mine->v;
  mine->z += step * mine->w;
  mine->life -= step;
}
