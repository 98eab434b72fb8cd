; Kernels for the tests of the OpenCL driver.

; Adds %amount to each work-item's element.
define amdgpu_kernel void @add(ptr addrspace(1) %data, i32 %amount) "amdgpu-flat-work-group-size"="1,256" {
  %packet = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
  %size.place = getelementptr i8, ptr addrspace(4) %packet, i64 4
  %size.narrow = load i16, ptr addrspace(4) %size.place, align 4
  %size = zext i16 %size.narrow to i32
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %first = mul i32 %group, %size
  %i = add i32 %first, %item
  %place = getelementptr i32, ptr addrspace(1) %data, i32 %i
  %old = load i32, ptr addrspace(1) %place
  %new = add i32 %old, %amount
  store i32 %new, ptr addrspace(1) %place
  ret void
}

; Stores the start of the dispatch packet, and then the global offset.
define amdgpu_kernel void @shape(ptr addrspace(1) %out) "amdgpu-flat-work-group-size"="1,256" {
  %packet = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
  %sizes = load <3 x i64>, ptr addrspace(4) %packet, align 8
  store <3 x i64> %sizes, ptr addrspace(1) %out, align 8
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %place = getelementptr i8, ptr addrspace(4) %hidden, i64 40
  %offsets = load <3 x i64>, ptr addrspace(4) %place, align 8
  %second = getelementptr i64, ptr addrspace(1) %out, i64 3
  store <3 x i64> %offsets, ptr addrspace(1) %second, align 8
  ret void
}

; Stores %value, by way of the LDS.
define amdgpu_kernel void @relay(ptr addrspace(1) %out, ptr addrspace(3) %local, i32 %value) {
  store volatile i32 %value, ptr addrspace(3) %local
  %back = load volatile i32, ptr addrspace(3) %local
  store i32 %back, ptr addrspace(1) %out
  ret void
}

; Copies the byte at offset %from to offset %to.
define amdgpu_kernel void @move(ptr addrspace(1) %bytes, i32 %from, i32 %to) {
  %source = getelementptr i8, ptr addrspace(1) %bytes, i32 %from
  %target = getelementptr i8, ptr addrspace(1) %bytes, i32 %to
  %byte = load i8, ptr addrspace(1) %source
  store i8 %byte, ptr addrspace(1) %target
  ret void
}

declare ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
declare ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
declare i32 @llvm.amdgcn.workgroup.id.x()
declare i32 @llvm.amdgcn.workitem.id.x()
