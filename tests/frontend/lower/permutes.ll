; Lane operations of every RDNA chip. Each function must match, in both wave sizes.

define <3 x i64> @within_rows(i64 %old, i64 %x, i32 inreg %low, i32 inreg %high) {
  %l = call i32 @llvm.amdgcn.readfirstlane(i32 %low)
  %h = call i32 @llvm.amdgcn.readfirstlane(i32 %high)
  %own = call i64 @llvm.amdgcn.permlane16(i64 %old, i64 %x, i32 %l, i32 %h, i1 false, i1 false)
  %next = call i64 @llvm.amdgcn.permlanex16(i64 %x, i64 %x, i32 305419896, i32 -1698898192, i1 false, i1 true)
  %eight = call i64 @llvm.amdgcn.mov.dpp8(i64 %x, i32 342391)
  %r0 = insertelement <3 x i64> poison, i64 %own, i32 0
  %r1 = insertelement <3 x i64> %r0, i64 %next, i32 1
  %r2 = insertelement <3 x i64> %r1, i64 %eight, i32 2
  ret <3 x i64> %r2
}

define i32 @shared_and_masked(i32 %old, i32 %x) {
  %share = call i32 @llvm.amdgcn.update.dpp(i32 %old, i32 %x, i32 339, i32 5, i32 15, i1 false)
  %xmask = call i32 @llvm.amdgcn.update.dpp(i32 %old, i32 %share, i32 357, i32 15, i32 7, i1 true)
  ret i32 %xmask
}

define i64 @masks(i32 %x, i32 %lane) {
  %odd = trunc i32 %x to i1
  %votes = call i64 @llvm.amdgcn.ballot.i64(i1 %odd)
  %size = call i32 @llvm.amdgcn.wavefrontsize()
  %last = add i32 %size, -1
  %read = call i32 @llvm.amdgcn.readlane(i32 %x, i32 %last)
  %written = call i32 @llvm.amdgcn.writelane(i32 %read, i32 3, i32 %lane)
  %wide = zext i32 %written to i64
  %r = xor i64 %votes, %wide
  ret i64 %r
}

@exchange = internal addrspace(3) global [64 x i32] undef

define amdgpu_kernel void @across_waves(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %mine = getelementptr i32, ptr addrspace(3) @exchange, i32 %id
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %given = load i32, ptr addrspace(1) %at
  store i32 %given, ptr addrspace(3) %mine
  %swapped = cmpxchg ptr addrspace(3) %mine, i32 %given, i32 %id monotonic monotonic
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %other = xor i32 %id, 33
  %theirs = getelementptr i32, ptr addrspace(3) @exchange, i32 %other
  %taken = load i32, ptr addrspace(3) %theirs
  store i32 %taken, ptr addrspace(1) %at
  ret void
}
