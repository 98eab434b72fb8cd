; Intrinsics of gfx12, of which gfx11 has those in the first function. Each function must match.

define <4 x i32> @from_gfx11(i32 %x, i32 %y, i32 %lane) {
  %size = call i32 @llvm.amdgcn.wavefrontsize()
  %last = add i32 %size, -1
  %from = and i32 %lane, %last
  %fetched = call i32 @llvm.amdgcn.wave.shuffle(i32 %x, i32 %from)
  %mixed = call i32 @llvm.amdgcn.sudot4(i1 true, i32 %x, i1 false, i32 %y, i32 1000, i1 true)
  %nibbles = call i32 @llvm.amdgcn.sudot8(i1 false, i32 %x, i1 true, i32 %y, i32 %lane, i1 false)
  %signed = call i32 @llvm.amdgcn.sdot4(i32 %x, i32 -2023406815, i32 %y, i1 false)
  %r0 = insertelement <4 x i32> poison, i32 %fetched, i32 0
  %r1 = insertelement <4 x i32> %r0, i32 %mixed, i32 1
  %r2 = insertelement <4 x i32> %r1, i32 %nibbles, i32 2
  %r3 = insertelement <4 x i32> %r2, i32 %signed, i32 3
  ret <4 x i32> %r3
}

define i32 @selected_by_each_lane(i32 %old, i32 %x, i32 %selector) {
  %own = call i32 @llvm.amdgcn.permlane16.var(i32 %old, i32 %x, i32 %selector, i1 false, i1 false)
  %next = call i32 @llvm.amdgcn.permlanex16.var(i32 %old, i32 %own, i32 5, i1 false, i1 true)
  ret i32 %next
}

define internal i32 @place() noinline {
  %x = call i32 @llvm.amdgcn.workgroup.id.x()
  %y = call i32 @llvm.amdgcn.workgroup.id.y()
  %z = call i32 @llvm.amdgcn.workgroup.id.z()
  %row = mul i32 %y, 2
  %plane = mul i32 %z, 6
  %xy = add i32 %x, %row
  %r = add i32 %xy, %plane
  ret i32 %r
}

@exchange = internal addrspace(3) global [64 x i32] undef

define amdgpu_kernel void @split_barrier(ptr addrspace(1) %data) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @place()
  %at = getelementptr [64 x i32], ptr addrspace(1) %data, i32 %group, i32 %id
  %mine = getelementptr i32, ptr addrspace(3) @exchange, i32 %id
  %given = load i32, ptr addrspace(1) %at
  store i32 %given, ptr addrspace(3) %mine
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier.signal(i32 -1)
  %wave = call i32 @llvm.amdgcn.wave.id()
  call void @llvm.amdgcn.s.barrier.wait(i16 -1)
  fence syncscope("workgroup") acquire
  %other = xor i32 %id, 33
  %theirs = getelementptr i32, ptr addrspace(3) @exchange, i32 %other
  %taken = load i32, ptr addrspace(3) %theirs
  %sum = add i32 %taken, %wave
  store i32 %sum, ptr addrspace(1) %at
  ret void
}
