; Functions that llc 22 compiles wrongly for gfx1100. ../llvm-bugs.md explains each.

define amdgpu_kernel void @copy_signs(ptr addrspace(1) %out, <2 x double> %x) {
  %narrow = fptrunc <2 x double> %x to <2 x half>
  %r = call <2 x half> @llvm.copysign.v2f16(<2 x half> zeroinitializer, <2 x half> %narrow)
  store <2 x half> %r, ptr addrspace(1) %out
  ret void
}

define i32 @hoisted_dpp8(i32 %x) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %first = call i32 @llvm.amdgcn.mov.dpp8.i32(i32 %x, i32 0)
  %next = add i32 %i, 1
  %again = icmp ult i32 %i, %x
  br i1 %again, label %loop, label %end
end:
  ret i32 %first
}

define amdgpu_kernel void @insert_uniform(ptr addrspace(1) noalias %out, ptr addrspace(1) %p, ptr addrspace(1) %q) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %mine = getelementptr i32, ptr addrspace(1) %p, i32 %lane
  %pair = load <2 x i16>, ptr addrspace(1) %mine, align 2
  %x = load i16, ptr addrspace(1) %q, align 2
  %r = insertelement <2 x i16> %pair, i16 %x, i32 0
  br label %wait
wait:
  fence syncscope("workgroup") acquire
  br label %end
end:
  store <2 x i16> %r, ptr addrspace(1) %out, align 2
  ret void
}

define amdgpu_kernel void @sunk_wmma(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %mine = getelementptr <8 x i32>, ptr addrspace(1) %in, i32 %lane
  %bits = load volatile <8 x i32>, ptr addrspace(1) %mine
  %flipped = xor <8 x i32> %bits, splat (i32 32768)
  %a = bitcast <8 x i32> %flipped to <16 x half>
  %product = call <8 x float> @llvm.amdgcn.wmma.f32.16x16x16.f16(<16 x half> %a, <16 x half> %a, <8 x float> zeroinitializer)
  %is_first = icmp eq i32 %lane, 0
  br i1 %is_first, label %keep, label %end
keep:
  store <8 x float> %product, ptr addrspace(1) %out
  br label %end
end:
  ret void
}
