; Our compiler must be right on each of these. A wrong one edits its assembly as "Edit" says.

declare void @take(i32, i64)

; Edit: /v_and_b32.*0xffff/d; /v_bfe_u32/d
define i32 @junk_above_argument(i16 %a) noinline {
  %r = zext i16 %a to i32
  ret i32 %r
}

; Edit: /s_and_b32.*0xff$/d; s/s_bfe_u32 (s[0-9]+), (s[0-9]+), .*/s_mov_b32 \1, \2/
define amdgpu_kernel void @junk_after_argument(ptr addrspace(1) %out, i8 %a) {
  %r = zext i8 %a to i32
  store i32 %r, ptr addrspace(1) %out
  ret void
}

; Edit: s/global_load_dword (v[0-9]+), v[0-9]+, (s\[[0-9:]+\])/s_load_dword s12, \2, 0\ns_waitcnt lgkmcnt(0)\nv_mov_b32 \1, s12/
define amdgpu_kernel void @misaligned(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) {
  %v = load i32, ptr addrspace(1) %in, align 2
  store i32 %v, ptr addrspace(1) %out
  ret void
}

; Edit: s/flat_load_dword (v[0-9]+), (v\[[0-9:]+\])/global_load_dword \1, \2, off/
define i32 @flat_as_global(ptr %p) noinline {
  %v = load i32, ptr %p
  ret i32 %v
}

; Edit: s/offset:65532/offset:65528/
define amdgpu_kernel void @lds_offset_at_the_top(ptr addrspace(3) %p, i32 %a) {
  %last = getelementptr inbounds i32, ptr addrspace(3) %p, i32 16383
  store i32 %a, ptr addrspace(3) %last
  ret void
}

; Edit: s/0x10000$/0xfffc/
define amdgpu_kernel void @lds_offset_past_the_top(ptr addrspace(3) %p, i32 %a) {
  %past = getelementptr i32, ptr addrspace(3) %p, i32 16385
  store i32 %a, ptr addrspace(3) %past
  ret void
}

; Edit: s/0x1234567/0x1234568/
define amdgpu_kernel void @far_from_its_pointer(ptr addrspace(1) %p) {
  %far = getelementptr i8, ptr addrspace(1) %p, i64 4611686018427387904
  store i32 19088743, ptr addrspace(1) %far
  ret void
}

; Edit: s/0x7654321/0x7654320/
define amdgpu_kernel void @calls_a_declaration(i32 %a) {
  call void @take(i32 124076833, i64 5)
  ret void
}

; Edit: s/(buffer_load_dword .* offen)( offset:[0-9]+)?/\1 offset:4/
define amdgpu_kernel void @buffer_pointer(ptr addrspace(1) noalias %out, ptr addrspace(7) %in) {
  %v = load i32, ptr addrspace(7) %in
  store i32 %v, ptr addrspace(1) %out
  ret void
}

; Edit: s/ds_write_b32/ds_write_b16/
define amdgpu_kernel void @overlapping_lds(ptr addrspace(3) %a, ptr addrspace(3) %b, ptr addrspace(1) %out) {
  %same = icmp eq ptr addrspace(3) %a, %b
  br i1 %same, label %write, label %end
write:
  store i32 -2, ptr addrspace(3) %a
  %v = load volatile i32, ptr addrspace(3) %b
  store i32 %v, ptr addrspace(1) %out
  br label %end
end:
  ret void
}

; Edit: s/0x2345678/0x2345679/
define amdgpu_cs void @shader_with_two_pointers(ptr addrspace(1) inreg noalias %out, ptr addrspace(1) inreg noalias %in) {
  %v = load i32, ptr addrspace(1) %in
  %r = xor i32 %v, 36984440
  store i32 %r, ptr addrspace(1) %out
  ret void
}
