; The result differs between a wave32 and a wave64.
define amdgpu_kernel void @open(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %first = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %id)
  %size = call i32 @llvm.amdgcn.wavefrontsize()
  %sum = add i32 %first, %size
  %value = xor i32 %sum, 19088743
  %p = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %value, ptr addrspace(1) %p
  ret void
}

define i64 @wide(i1 %c) "target-features"="+cumode,+wavefrontsize64" {
  %mask = call i64 @vote(i1 %c)
  call void @log(i64 %mask)
  ret i64 %mask
}

define internal i64 @vote(i1 %c) convergent {
  %mask = call i64 @llvm.amdgcn.ballot.i64(i1 %c)
  ret i64 %mask
}

define i64 @narrow_caller(i1 %c) "target-features"="+wavefrontsize32" {
  %mask = call i64 @wide(i1 %c)
  ret i64 %mask
}

; Two waves of 32 call a stand-in.
define amdgpu_kernel void @two_waves() "amdgpu-flat-work-group-size"="64,64" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %long = zext i32 %id to i64
  call void @log(i64 %long)
  ret void
}

declare void @log(i64)
