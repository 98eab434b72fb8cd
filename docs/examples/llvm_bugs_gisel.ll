; Functions that llc 22 compiles wrongly with -global-isel. ../llvm-bugs.md explains each.

define i1 @compare_33_bits(i33 %a, i33 %b) {
  %r = icmp slt i33 %a, %b
  ret i1 %r
}

define i64 @extract_32_bits(i64 %x) {
  %shifted = lshr i64 %x, 12
  %r = and i64 %shifted, 4294967295
  ret i64 %r
}

define i32 @ubfe_wide(i32 inreg %x, i32 inreg %width) {
  %r = call i32 @llvm.amdgcn.ubfe.i32(i32 %x, i32 0, i32 %width)
  ret i32 %r
}

define amdgpu_kernel void @divergent_phi(ptr addrspace(1) %p, i16 %limit) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %mine = getelementptr i16, ptr addrspace(1) %p, i32 %lane
  %x = load i16, ptr addrspace(1) %mine
  %below = icmp sgt i16 %limit, %x
  br i1 %below, label %end, label %other
other:
  br label %end
end:
  %flag = phi i1 [ false, %entry ], [ true, %other ]
  %r = sext i1 %flag to i8
  store i8 %r, ptr addrspace(1) %mine
  ret void
}

define <2 x i32> @insert_48_bits(i32 %index) {
  %v = insertelement <2 x i48> <i48 1, i48 1>, i48 0, i32 %index
  %r = trunc <2 x i48> %v to <2 x i32>
  ret <2 x i32> %r
}

define i128 @or_minus_three(i128 %x) {
  %r = or i128 %x, -3
  ret i128 %r
}

define amdgpu_kernel void @extract_pair(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %index) {
  %array = alloca [4 x <2 x i64>], addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %mine = getelementptr <2 x i64>, ptr addrspace(1) %in, i32 %lane
  %x = load <2 x i64>, ptr addrspace(1) %mine
  store <2 x i64> %x, ptr addrspace(5) %array
  %slot = getelementptr inbounds <2 x i64>, ptr addrspace(5) %array, i32 %index
  %r = load <2 x i64>, ptr addrspace(5) %slot
  store <2 x i64> %r, ptr addrspace(1) %out
  ret void
}

define <3 x i24> @load_24_bits(ptr addrspace(1) %p) {
  %r = load <3 x i24>, ptr addrspace(1) %p
  ret <3 x i24> %r
}

define amdgpu_kernel void @extract_uniform(ptr addrspace(1) %out, i32 %index) {
  %r = extractelement <8 x i64> <i64 0, i64 1, i64 2, i64 3, i64 4, i64 5, i64 6, i64 7>, i32 %index
  store i64 %r, ptr addrspace(1) %out
  ret void
}
