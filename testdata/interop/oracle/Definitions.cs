// Prints what Roslyn finds in a folder: "def PATH NAME LINE END".
// Each file is parsed with none, each and all of the symbols that its #if lines test, as the index covers every branch.
using System;
using System.IO;
using System.Linq;
using System.Text.RegularExpressions;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

foreach (var file in Directory.EnumerateFiles(args[0], "*.cs", SearchOption.AllDirectories))
{
    var text = File.ReadAllText(file);
    var all = Regex.Matches(text, @"#\s*(?:el)?if\b(.*)").SelectMany(m => Regex.Split(m.Groups[1].Value, @"\W+")).Where(s => s != "").Distinct().ToArray();
    foreach (var symbols in all.Select(s => new[] { s }).Append([]).Append(all))
    foreach (var node in CSharpSyntaxTree.ParseText(text, new CSharpParseOptions(LanguageVersion.Preview, preprocessorSymbols: symbols)).GetRoot().DescendantNodes())
    {
        var name = node switch
        {
            BaseTypeDeclarationSyntax n => n.Identifier.Text,
            DelegateDeclarationSyntax n => n.Identifier.Text,
            MethodDeclarationSyntax n => n.Identifier.Text,
            LocalFunctionStatementSyntax n => n.Identifier.Text,
            ConstructorDeclarationSyntax n => n.Identifier.Text,
            DestructorDeclarationSyntax n => "~" + n.Identifier.Text,
            PropertyDeclarationSyntax n => n.Identifier.Text,
            EventDeclarationSyntax n => n.Identifier.Text,
            EnumMemberDeclarationSyntax n => n.Identifier.Text,
            IndexerDeclarationSyntax => "this",
            OperatorDeclarationSyntax or ConversionOperatorDeclarationSyntax => "operator",
            VariableDeclaratorSyntax { Parent.Parent: BaseFieldDeclarationSyntax } n => n.Identifier.Text,
            ParameterSyntax { Parent.Parent: RecordDeclarationSyntax } n => n.Identifier.Text,
            _ => "",
        };
        if (name == "") continue;
        var whole = node is VariableDeclaratorSyntax ? node.Parent.Parent : node;
        var head = whole.ChildNodesAndTokens().First(child => !child.IsKind(SyntaxKind.AttributeList));
        int Line(int position) => node.SyntaxTree.GetText().Lines.IndexOf(position) + 1;
        Console.WriteLine($"def {Path.GetRelativePath(args[0], file)} {name.TrimStart('@')} {Line(head.SpanStart)} {Line(node.Span.End - 1)}");
    }
}
