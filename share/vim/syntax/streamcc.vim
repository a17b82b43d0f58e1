" Syntax of streamcc's kernel language: C's, and what the language adds.
if exists('b:current_syntax')
  finish
endif
runtime! syntax/c.vim

syntax keyword streamccType uchar ushort uint ulong
syntax match streamccType /\<\%(bool\|u\=\%(char\|short\|int\|long\)\|float\|double\)[234]\>/
syntax keyword streamccControl RM_FOR RM_ENDFOR RM_IF RM_ELSE RM_ENDIF
syntax keyword streamccControl RM_WHILE RM_ENDWHILE RM_DO RM_UNTIL

" These are keywords only in front of another word.
syntax match streamccKind /\<\%(kernel\|reduce\|scan\|pipeline\)\>\ze\_s\+\h/
syntax match streamccRole /\<\%(in\|out\|inout\|iter\|vout\|shared\)\>\ze\_s\+\h/
syntax match streamccBuiltin /\<indexof\>\ze\%(\s*(\|\s\+\h\)/
syntax match streamccBuiltin /\<\%(instance\|extent\|push\|assert\|shape\)\>\ze\s*(/

syntax match streamccStream /<>/
syntax match streamccModes /\]\s*:\s*(\=\%(\s*\%(clamp\|wrap\|mirror\|zero\|drop\)\s*,\=\)\+\ze\s*[,)]/
      \ transparent contains=streamccMode
syntax keyword streamccMode contained clamp wrap mirror zero drop
" Elsewhere within C's brackets they are ordinary names.
syntax cluster cParenGroup add=streamccMode
syntax cluster cPreProcGroup add=streamccMode
syntax cluster cMultiGroup add=streamccMode

highlight default link streamccType Type
highlight default link streamccControl Statement
highlight default link streamccKind Keyword
highlight default link streamccRole StorageClass
highlight default link streamccBuiltin Function
highlight default link streamccStream Special
highlight default link streamccMode Special

let b:current_syntax = 'streamcc'
