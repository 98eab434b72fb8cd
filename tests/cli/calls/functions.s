; double mix(signed char a, const double *p, float b) { return a + p[1] + b; }
	.type _Z3mixaPKdf,@function
_Z3mixaPKdf:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	global_load_dwordx2 v[4:5], v[1:2], off offset:8
	v_cvt_f64_i32 v[0:1], v0
	v_cvt_f64_f32 v[2:3], v3
	s_waitcnt vmcnt(0)
	v_add_f64 v[0:1], v[0:1], v[4:5]
	v_add_f64 v[0:1], v[0:1], v[2:3]
	s_setpc_b64 s[30:31]

; template <class T> T square(T x) { return x * x; }, for a vector of two halves
	.type _Z6squareIDv2_DhET_S1_,@function
_Z6squareIDv2_DhET_S1_:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_pk_mul_f16 v0, v0, v0
	s_setpc_b64 s[30:31]

; int first(Pair p)
	.type _Z5first4Pair,@function
_Z5first4Pair:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	s_setpc_b64 s[30:31]

; int plus_id(int x) { return x + get_local_id(0); }
	.type plus_id,@function
plus_id:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_and_b32 v1, 0x3ff, v31
	v_add_u32 v0, v0, v1
	s_setpc_b64 s[30:31]
