; Mixes two words of each lane's row into a checksum.
define protected amdgpu_kernel void @checksum(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias readonly %in, i32 %seed) #0 {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %row = getelementptr inbounds [2 x i32], ptr addrspace(1) %in, i32 %id
  %second = getelementptr inbounds i32, ptr addrspace(1) %row, i32 1
  %a = load i32, ptr addrspace(1) %row, align 4
  %b = load i32, ptr addrspace(1) %second, align 4
  br label %round

round:
  %i = phi i32 [ 0, %entry ], [ %next, %round ]
  %state = phi i32 [ %seed, %entry ], [ %mixed, %round ]
  %scaled = mul i32 %state, 16777619
  %turned = call i32 @llvm.fshl.i32(i32 %scaled, i32 %scaled, i32 13)
  %mixed = xor i32 %turned, %a
  %next = add nuw nsw i32 %i, 1
  %again = icmp ult i32 %next, 3
  br i1 %again, label %round, label %finish

finish:
  %half = trunc i32 %b to i16
  %byte = ashr i16 %half, 8
  %wide = zext i16 %byte to i32
  %sum = add i32 %wide, %mixed
  %folded = lshr i32 %sum, 15
  %result = xor i32 %sum, %folded
  %mine = getelementptr inbounds i32, ptr addrspace(1) %out, i32 %id
  store i32 %result, ptr addrspace(1) %mine, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.fshl.i32(i32, i32, i32)

attributes #0 = { nounwind "amdgpu-flat-work-group-size"="1,256" "uniform-work-group-size"="true" }
