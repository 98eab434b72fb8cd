; pairs.cl, with both forms of debug records. That of `gone` comes before its value.
@k.tile = internal addrspace(3) global [32 x i32] poison, !dbg !20

define i32 @twice(i32 %0) !dbg !5 {
    call void @llvm.dbg.value(metadata i32 %0, metadata !22, metadata !DIExpression()), !dbg !40
  %2 = shl i32 %0, 1, !dbg !40
  ret i32 %2, !dbg !40
}

define amdgpu_kernel void @k(ptr addrspace(1) %out) !dbg !4 {
entry:
  %pair = alloca [3 x i32], addrspace(5)
    #dbg_value(ptr addrspace(1) %out, !23, !DIExpression(), !41)
    #dbg_declare(ptr addrspace(5) %pair, !28, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !42)
  %id = call i32 @llvm.amdgcn.workitem.id.x(), !dbg !41
    #dbg_value(i32 %id, !24, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !41)
    #dbg_value(i32 0, !25, !DIExpression(), !41)
  %negated = sub i32 0, %id, !dbg !41
    #dbg_value(i32 %negated, !26, !DIExpression(DW_OP_constu, 1, DW_OP_shra, DW_OP_stack_value), !41)
    #dbg_value(i32 %id, !27, !DIExpression(DW_OP_LLVM_fragment, 0, 32), !41)
    #dbg_value(i32 0, !27, !DIExpression(DW_OP_LLVM_fragment, 32, 32), !41)
  %first = insertvalue [3 x i32] [i32 0, i32 5, i32 131073], i32 %id, 0, !dbg !42
  store [3 x i32] %first, ptr addrspace(5) %pair, !dbg !42
  %odd = trunc i32 %id to i1, !dbg !43
  br i1 %odd, label %marked, label %loop, !dbg !43
marked:
    #dbg_value(i32 7, !25, !DIExpression(), !44)
  br label %loop, !dbg !44
loop:
  %last = phi i1 [false, %entry], [false, %marked], [true, %loop]
  %x = load i32, ptr addrspace(5) %pair, !dbg !45
  %y = call i32 @twice(i32 %x), !dbg !45
  store i32 %y, ptr addrspace(5) %pair, !dbg !45
  br i1 %last, label %done, label %loop, !dbg !46
done:
  %cell = getelementptr i32, ptr addrspace(3) @k.tile, i32 %id, !dbg !47
    #dbg_value(i32 %id, !29, !DIExpression(), !48)
    #dbg_value(i32 %sum, !30, !DIExpression(), !48)
  %sum = add i32 %id, 1, !dbg !48
  store i32 %sum, ptr addrspace(3) %cell, !dbg !47
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id, !dbg !49
  store i32 %y, ptr addrspace(1) %to, !dbg !49
  ret void, !dbg !49
}

!1 = !DIFile(filename: "pairs.cl", directory: "")
!4 = distinct !DISubprogram(name: "k", file: !1, line: 6)
!5 = distinct !DISubprogram(name: "twice", file: !1, line: 2)
!6 = distinct !DISubprogram(name: "next", file: !1, line: 5)
!10 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!11 = !DIBasicType(name: "unsigned int", size: 32, encoding: DW_ATE_unsigned)
!12 = !DIBasicType(name: "short", size: 16, encoding: DW_ATE_signed)
!13 = !DIBasicType(name: "long", size: 64, encoding: DW_ATE_signed)
!14 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !10, size: 64)
!15 = !DICompositeType(tag: DW_TAG_array_type, baseType: !12, size: 32, elements: !50)
!16 = !DICompositeType(tag: DW_TAG_array_type, baseType: !10, size: 1024, elements: !51)
!17 = !DICompositeType(tag: DW_TAG_structure_type, name: "Pair", size: 96, elements: !52)
!20 = !DIGlobalVariableExpression(var: !21, expr: !DIExpression())
!21 = distinct !DIGlobalVariable(name: "tile", scope: !4, line: 7, type: !16)
!22 = !DILocalVariable(name: "v", arg: 1, scope: !5, type: !10)
!23 = !DILocalVariable(name: "out", arg: 1, scope: !4, type: !14)
!24 = !DILocalVariable(name: "id", scope: !4, line: 8, type: !10)
!25 = !DILocalVariable(name: "mark", scope: !4, line: 8, type: !10)
!26 = !DILocalVariable(name: "half", scope: !4, line: 8, type: !10)
!27 = !DILocalVariable(name: "wide", scope: !4, line: 8, type: !13)
!28 = !DILocalVariable(name: "pair", scope: !4, line: 9, type: !17)
!29 = !DILocalVariable(name: "w", arg: 1, scope: !6, type: !10)
!30 = !DILocalVariable(name: "gone", scope: !6, line: 5, type: !10)
!40 = !DILocation(line: 3, column: 5, scope: !5)
!41 = !DILocation(line: 8, column: 5, scope: !4)
!42 = !DILocation(line: 9, column: 5, scope: !4)
!43 = !DILocation(line: 10, column: 5, scope: !4)
!44 = !DILocation(line: 11, column: 5, scope: !4)
!45 = !DILocation(line: 13, column: 5, scope: !4)
!46 = !DILocation(line: 14, column: 5, scope: !4)
!47 = !DILocation(line: 15, column: 5, scope: !4)
!48 = !DILocation(line: 5, column: 5, scope: !6, inlinedAt: !47)
!49 = !DILocation(line: 16, column: 5, scope: !4)
!50 = !{!DISubrange(count: 2)}
!51 = !{!DISubrange(count: 32)}
!52 = !{!53, !54, !55}
!53 = !DIDerivedType(tag: DW_TAG_member, name: "x", baseType: !10, size: 32)
!54 = !DIDerivedType(tag: DW_TAG_member, name: "low", baseType: !11, size: 3, offset: 32, flags: DIFlagBitField)
!55 = !DIDerivedType(tag: DW_TAG_member, name: "list", baseType: !15, size: 32, offset: 64)
