/* The grammar, as lang-spec/grammar.md gives it. It also takes pointers, and any mix of specifiers,
 * so that the checker can say what to write instead. parse.c pushes the tokens in. */

%require "3.7"
%define api.prefix {grammar_}
%define api.token.prefix {TERMINAL_}
%define api.pure full
%define api.push-pull push
%define api.value.type union
%define api.location.type {parser_span}
%define parse.error custom
%define parse.lac full
%locations
%parse-param {parser *p}
%expect 0

%code requires {
#include "syntax/parser.h"
}

%code {
#include "base/rescue.h"

#define YYMALLOC rescue_malloc
#define YYFREE rescue_free

#include "syntax/limits.h"

/* A level of nesting takes up to nine entries, in a `for`. */
#define YYMAXDEPTH (10 * LIMIT_SYNTAX_DEPTH)

#define YYLLOC_DEFAULT(span, parts, count)                                                         \
    ((span) = (parser_span){YYRHSLOC(parts, (count) ? 1 : 0).first, YYRHSLOC(parts, count).last})

#define OPERANDS(...) PARSER_LIST(ast_expressions, ast_expression, __VA_ARGS__)
#define PARTS(...) PARSER_LIST(ast_statements, ast_statement, __VA_ARGS__)
#define NO_OPERANDS ((ast_expressions){0})
#define NO_PARTS ((ast_statements){0})

#define LEAF(kind, span) node_expression(p, kind, (span).first, span, NO_OPERANDS)
#define NODE(kind, sign, span, ...) node_expression(p, kind, (sign).first, span, OPERANDS(__VA_ARGS__))
#define START(list, item) ((list).items = NULL, (list).count = 0, PARSER_APPEND(p, list, item))

/* Bison calls this only when its stack is full. */
static void grammar_error(const parser_span *span, parser *p, const char *message) {
    node_too_deep(p, p->next);
}
}

%token NAME TYPE SPECIFIER VOUT STRUCT LITERAL STRING INDEXOF
%token IF ELSE FOR WHILE DO SWITCH CASE DEFAULT BREAK CONTINUE RETURN
%token RM_FOR RM_ENDFOR RM_IF RM_ELSE RM_ENDIF RM_WHILE RM_ENDWHILE RM_DO RM_UNTIL
%token UPDATE STEP ARROW OR AND EQUALITY ORDER SHIFT
%token FOREIGN /* a keyword of C that the language lacks, or a stray character */
%token RESUME  /* sent once the text with an error in it has been skipped */

%precedence SHORTER
%precedence ELSE ';'
%left OR
%left AND
%left '|'
%left '^'
%left '&'
%left EQUALITY
%left '<' '>' ORDER
%left SHIFT
%left '+' '-'
%left '*' '/' '%'

%type <ast_declaration *> declaration function head parameter
%type <ast_declarations> parameters parameter_list members
%type <ast_specifiers *> specifiers structure tagged
%type <ast_declarator *> declarator direct initialised
%type <ast_declarators> declarators
%type <ast_words> modes mode_list
%type <ast_statement *> block item statement sequence first step rm_first rm_step
%type <ast_statements> items
%type <ast_expression *> expression optional assignment rm_optional conditional binary unary
%type <ast_expression *> postfix primary initialiser braces extent indexof
%type <ast_expressions> arguments argument_list initialisers shape

%%

file:
    %empty
  | file ';'
  | file declaration                        { PARSER_APPEND(p, p->file, $2); }
  | file function                           { PARSER_APPEND(p, p->file, $2); }
  | file error RESUME                       { yyerrok; }
  ;

/* ---- Declarations ---- */

function:
    head '(' parameters ')' block           { $$ = node_function($1, $3, $5); }
  | head '(' parameters ')' ';'             { $$ = node_function($1, $3, NULL); }
  ;

head:
    specifiers declarator                   { $$ = node_single(p, $1, $2); }
  ;

parameters:
    %empty                                  { $$ = (ast_declarations){0}; }
  | parameter_list
  ;

parameter_list:
    parameter                               { START($$, $1); }
  | parameter_list ',' parameter            { $$ = $1; PARSER_APPEND(p, $$, $3); }
  ;

parameter:
    specifiers                              { $$ = node_single(p, $1, NULL); }
  | specifiers declarator                   { $$ = node_single(p, $1, $2); }
  | specifiers declarator ':' modes         { $$ = node_single(p, $1, $2); $2->modes = $4; }
  ;

modes:
    NAME                                    { START($$, @1.first); }
  | '(' mode_list ')'                       { $$ = $2; }
  ;

mode_list:
    NAME                                    { START($$, @1.first); }
  | mode_list ',' NAME                      { $$ = $1; PARSER_APPEND(p, $$, @3.first); }
  ;

declaration:
    specifiers ';'                          { $$ = node_single(p, $1, NULL); }
  | specifiers declarators ';'              { $$ = node_declaration(p, $1, $2); }
  ;

specifiers:
    word                                    { $$ = node_specifiers(p, NULL, @1.first); }
  | structure                               { $$ = node_struct(p, NULL, $1); }
  | specifiers word                         { $$ = node_specifiers(p, $1, @2.first); }
  | specifiers structure                    { $$ = node_struct(p, $1, $2); }
  ;

word: TYPE | SPECIFIER | VOUT | VOUT '[' optional ']' ;

structure:
    tagged
  | tagged '{' members '}'                  { $$ = $1; $$->has_members = true; $$->members = $3; }
  | STRUCT '{' members '}'                  { $$ = node_specifiers(p, NULL, @1.first);
                                              $$->has_members = true; $$->members = $3; }
  ;

tagged:
    STRUCT NAME                             { $$ = node_specifiers(p, NULL, @1.first);
                                              $$->tag = @2.first; }
  ;

members:
    %empty                                  { $$ = (ast_declarations){0}; }
  | members declaration                     { $$ = $1; PARSER_APPEND(p, $$, $2); }
  | members error RESUME                    { $$ = $1; yyerrok; }
  ;

declarators:
    initialised                             { START($$, $1); }
  | declarators ',' initialised             { $$ = $1; PARSER_APPEND(p, $$, $3); }
  ;

initialised:
    declarator
  | declarator '=' initialiser              { $$ = $1; $$->initialiser = $3; }
  ;

declarator:
    direct
  | '*' declarator                          { $$ = $2; $$->pointer = @1.first; }
  | '&' declarator                          { $$ = $2; $$->pointer = @1.first; }
  ;

direct:
    NAME                                    { $$ = node_declarator(p, @1.first); }
  | direct '[' optional ']'                 { $$ = $1; PARSER_APPEND(p, $$->lengths, $3); }
  | direct '<' '>'                          { $$ = $1; $$->stream = @2.first; }
  | direct '<' shape '>'                    { $$ = $1; $$->stream = @2.first; $$->shape = $3; }
  ;

shape:
    extent                                  { START($$, $1); }
  | shape ',' extent                        { $$ = $1; PARSER_APPEND(p, $$, $3); }
  ;

/* An expression that a '>' ends. */
extent:
    unary
  | extent '+' extent                       { $$ = NODE(AST_BINARY, @2, @$, $1, $3); }
  | extent '-' extent                       { $$ = NODE(AST_BINARY, @2, @$, $1, $3); }
  | extent '*' extent                       { $$ = NODE(AST_BINARY, @2, @$, $1, $3); }
  | extent '/' extent                       { $$ = NODE(AST_BINARY, @2, @$, $1, $3); }
  ;

initialiser: assignment | braces ;

braces:
    '{' '}'                                 { $$ = LEAF(AST_BRACES, @$); }
  | '{' initialisers '}'                    { $$ = node_expression(p, AST_BRACES, @1.first, @$, $2); }
  | '{' initialisers ',' '}'                { $$ = node_expression(p, AST_BRACES, @1.first, @$, $2); }
  ;

initialisers:
    initialiser                             { START($$, $1); }
  | initialisers ',' initialiser            { $$ = $1; PARSER_APPEND(p, $$, $3); }
  ;

/* ---- Statements ---- */

block:
    '{' items '}'                           { $$ = node_statement(p, AST_BLOCK, @$, NULL, $2); }
  ;

sequence:
    items                                   { $$ = node_statement(p, AST_BLOCK, @$, NULL, $1); }
  ;

items:
    %empty                                  { $$ = NO_PARTS; }
  | items item                              { $$ = $1; PARSER_APPEND(p, $$, $2); }
  ;

item:
    statement
  | declaration                             { $$ = node_declare(p, @$, $1); }
  | CASE conditional ':'                    { $$ = node_statement(p, AST_CASE, @$, $2, NO_PARTS); }
  | DEFAULT ':'                             { $$ = node_statement(p, AST_CASE, @$, NULL, NO_PARTS); }
  | error RESUME                            { $$ = node_statement(p, AST_SKIPPED, @2, NULL, NO_PARTS);
                                              yyerrok; }
  ;

statement:
    block
  | ';'                                     { $$ = node_statement(p, AST_BLOCK, @$, NULL, NO_PARTS); }
  | expression ';'                          { $$ = node_statement(p, AST_EVALUATE, @$, $1, NO_PARTS); }
  | BREAK ';'                               { $$ = node_statement(p, AST_BREAK, @$, NULL, NO_PARTS); }
  | CONTINUE ';'                            { $$ = node_statement(p, AST_CONTINUE, @$, NULL, NO_PARTS); }
  | RETURN optional ';'                     { $$ = node_statement(p, AST_RETURN, @$, $2, NO_PARTS); }
  | IF '(' expression ')' statement %prec SHORTER
        { $$ = node_statement(p, AST_IF, @$, $3, PARTS($5, NULL)); }
  | IF '(' expression ')' statement ELSE statement
        { $$ = node_statement(p, AST_IF, @$, $3, PARTS($5, $7)); }
  | FOR '(' first optional ';' step ')' statement
        { $$ = node_statement(p, AST_FOR, @$, $4, PARTS($8, $3, $6)); }
  | WHILE '(' expression ')' statement
        { $$ = node_statement(p, AST_WHILE, @$, $3, PARTS($5)); }
  | DO statement WHILE '(' expression ')' ';'
        { $$ = node_statement(p, AST_DO, @$, $5, PARTS($2)); }
  | SWITCH '(' expression ')' block
        { $$ = node_statement(p, AST_SWITCH, @$, $3, PARTS($5)); }
  | RM_IF '(' expression ')' sequence RM_ENDIF rm_end
        { $$ = node_statement(p, AST_IF, @$, $3, PARTS($5, NULL)); }
  | RM_IF '(' expression ')' sequence RM_ELSE sequence RM_ENDIF rm_end
        { $$ = node_statement(p, AST_IF, @$, $3, PARTS($5, $7)); }
  | RM_FOR '(' rm_first ',' rm_optional ',' rm_step ')' sequence RM_ENDFOR rm_end
        { $$ = node_statement(p, AST_FOR, @$, $5, PARTS($9, $3, $7)); }
  | RM_WHILE '(' expression ')' sequence RM_ENDWHILE rm_end
        { $$ = node_statement(p, AST_WHILE, @$, $3, PARTS($5)); }
  | RM_DO sequence RM_UNTIL '(' expression ')' rm_end
        { $$ = node_statement(p, AST_DO_UNTIL, @$, $5, PARTS($2)); }
  ;

first:
    declaration                             { $$ = node_declare(p, @$, $1); }
  | step ';'                                { $$ = $1; }
  ;

step:
    %empty                                  { $$ = NULL; }
  | expression                              { $$ = node_statement(p, AST_EVALUATE, @$, $1, NO_PARTS); }
  ;

rm_first:
    specifiers initialised                  { $$ = node_declare(p, @$, node_single(p, $1, $2)); }
  | rm_step
  ;

rm_step:
    %empty                                  { $$ = NULL; }
  | assignment                              { $$ = node_statement(p, AST_EVALUATE, @$, $1, NO_PARTS); }
  ;

rm_optional: %empty { $$ = NULL; } | assignment ;

rm_end: %empty %prec SHORTER | ';' ;

/* ---- Expressions ---- */

optional: %empty { $$ = NULL; } | expression ;

expression:
    assignment
  | expression ',' assignment               { $$ = NODE(AST_BINARY, @2, @$, $1, $3); }
  ;

assignment:
    conditional
  | binary '=' initialiser                  { $$ = NODE(AST_ASSIGNMENT, @2, @$, $1, $3); }
  | binary UPDATE assignment                { $$ = NODE(AST_ASSIGNMENT, @2, @$, $1, $3); }
  ;

conditional:
    binary
  | binary '?' expression ':' conditional   { $$ = NODE(AST_CONDITIONAL, @2, @$, $1, $3, $5); }
  ;

binary:
    unary
  | binary OR binary                        { $$ = NODE(AST_BINARY, @2, @$, $1, $3); }
  | binary AND binary                       { $$ = NODE(AST_BINARY, @2, @$, $1, $3); }
  | binary '|' binary                       { $$ = NODE(AST_BINARY, @2, @$, $1, $3); }
  | binary '^' binary                       { $$ = NODE(AST_BINARY, @2, @$, $1, $3); }
  | binary '&' binary                       { $$ = NODE(AST_BINARY, @2, @$, $1, $3); }
  | binary EQUALITY binary                  { $$ = NODE(AST_BINARY, @2, @$, $1, $3); }
  | binary '<' binary                       { $$ = NODE(AST_BINARY, @2, @$, $1, $3); }
  | binary '>' binary                       { $$ = NODE(AST_BINARY, @2, @$, $1, $3); }
  | binary ORDER binary                     { $$ = NODE(AST_BINARY, @2, @$, $1, $3); }
  | binary SHIFT binary                     { $$ = NODE(AST_BINARY, @2, @$, $1, $3); }
  | binary '+' binary                       { $$ = NODE(AST_BINARY, @2, @$, $1, $3); }
  | binary '-' binary                       { $$ = NODE(AST_BINARY, @2, @$, $1, $3); }
  | binary '*' binary                       { $$ = NODE(AST_BINARY, @2, @$, $1, $3); }
  | binary '/' binary                       { $$ = NODE(AST_BINARY, @2, @$, $1, $3); }
  | binary '%' binary                       { $$ = NODE(AST_BINARY, @2, @$, $1, $3); }
  ;

unary:
    postfix
  | prefix unary                            { $$ = NODE(AST_PREFIX, @1, @$, $2); }
  | '(' specifiers stars ')' unary          { $$ = node_typed(NODE(AST_CAST, @1, @$, $5), $2); }
  | '(' specifiers stars ')' braces         { $$ = node_typed(NODE(AST_CAST, @1, @$, $5), $2); }
  ;

prefix: '+' | '-' | '!' | '~' | '*' | '&' | STEP ;

stars: %empty | stars '*'                   { node_specifiers(p, $<ast_specifiers *>0, @2.first); } ;

postfix:
    primary
  | postfix '[' expression ']'              { $$ = NODE(AST_SUBSCRIPT, @2, @$, $1, $3); }
  | postfix '(' arguments ')'               { $$ = node_call(p, @$, $1, $3); }
  | postfix '.' NAME                        { $$ = NODE(AST_MEMBER, @3, @$, $1); }
  | postfix ARROW NAME                      { $$ = NODE(AST_POSTFIX, @2, @$, $1); }
  | postfix STEP                            { $$ = NODE(AST_POSTFIX, @2, @$, $1); }
  ;

primary:
    NAME                                    { $$ = LEAF(AST_NAME, @$); }
  | LITERAL                                 { $$ = LEAF(AST_LITERAL, @$); }
  | strings                                 { $$ = LEAF(AST_STRING, @$); }
  | indexof NAME                            { $$ = node_call(p, @$, $1, OPERANDS(LEAF(AST_NAME, @2))); }
  | '(' expression ')'
        { $$ = $2; $$->parenthesised = true; $$->where.first = @1.first; $$->where.last = @3.last; }
  | TYPE '(' arguments ')'
        { $$ = node_typed(node_expression(p, AST_CONSTRUCTOR, @1.first, @$, $3),
                          node_specifiers(p, NULL, @1.first)); }
  ;

indexof: INDEXOF                            { $$ = LEAF(AST_NAME, @$); } ;

strings: STRING | strings STRING ;

arguments:
    %empty                                  { $$ = NO_OPERANDS; }
  | argument_list
  ;

argument_list:
    initialiser                             { START($$, $1); }
  | argument_list ',' initialiser           { $$ = $1; PARSER_APPEND(p, $$, $3); }
  ;

%%

static int yyreport_syntax_error(const yypcontext_t *context, parser *p) {
    recovery_report(p);
    return 0;
}

bool grammar_accepts(const parser *p, int terminal) {
    yysymbol_kind_t expected[YYNTOKENS];
    const int count = yypstate_expected_tokens(p->state, expected, YYNTOKENS);
    for (int i = 0; i < count; i++)
        if (expected[i] == YYTRANSLATE(terminal))
            return true;
    return false;
}
