; Functions on which llc 22 crashes for gfx700. ../llvm-bugs.md explains each.

define amdgpu_kernel void @join_17_bits(ptr addrspace(1) %out, i1 %go, <4 x i17> %a, <4 x i17> %b) {
entry:
  br i1 %go, label %end, label %other
other:
  br label %end
end:
  %v = phi <4 x i17> [ %a, %entry ], [ %b, %other ]
  %r = zext <4 x i17> %v to <4 x i32>
  store <4 x i32> %r, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @argument_24_bits(ptr addrspace(1) %out, <3 x i24> %v) {
  %r = zext <3 x i24> %v to <3 x i32>
  store <3 x i32> %r, ptr addrspace(1) %out
  ret void
}

define i65 @rotate_65_bits(i65 %x, i65 %count) {
  %r = call i65 @llvm.fshl.i65(i65 %x, i65 %x, i65 %count)
  ret i65 %r
}

define i32 @reduce_lanes(i32 %x) {
  %r = call i32 @llvm.amdgcn.wave.reduce.or.i32(i32 %x, i32 0)
  ret i32 %r
}
