using System;
using System.Text;

namespace Tickbox
{
    /// <summary>
    /// A JSON text as a flat list of tokens, in memory that the next text reuses. The package reads
    /// JSON itself because Unity has no System.Text.Json, and its own readers allocate. Every text
    /// comes from the native library, which has checked it and bounded its depth.
    /// </summary>
    internal sealed class JsonText
    {
        internal struct Token
        {
            public JsonKind Kind;
            public int Start; // in Chars, where a string has been unescaped
            public int Length; // in characters, items or members
            public int Next; // the token after this one's items
        }

        private const string Escapes = "bfnrt";
        private const string Escaped = "\b\f\n\r\t";

        private int at;
        private int tokenCount;

        /// <summary>With no lease, its values last for good.</summary>
        public JsonText(Lease lease)
        {
            Lease = lease;
        }

        public Lease Lease { get; }

        /// <summary>The native library's number for the text that it holds.</summary>
        public uint Version { get; set; }

        public char[] Chars { get; private set; } = Array.Empty<char>();

        /// <summary>An object's members follow it as pairs of a key and a value.</summary>
        public Token[] Tokens { get; private set; } = new Token[32];

        public JsonValue Root => new JsonValue(this, 0);

        /// <summary>A value with memory of its own.</summary>
        public static JsonValue Parse(ReadOnlySpan<byte> utf8) => new JsonText(null).Read(utf8);

        public JsonValue Read(ReadOnlySpan<byte> utf8)
        {
            // A reused text leaves room, so that a counter's next digit does not move it.
            if (Chars.Length <= utf8.Length)
            {
                Chars = new char[Lease == null ? utf8.Length + 1 : Math.Max(256, utf8.Length * 2)];
            }
            Chars[Encoding.UTF8.GetChars(utf8, Chars)] = '\0';
            at = 0;
            tokenCount = 0;
            ReadValue();
            return Root;
        }

        private void ReadValue()
        {
            int index = tokenCount++;
            char first = SkipSeparators();
            var token = new Token { Start = at };
            if (first == '{' || first == '[')
            {
                token.Kind = first == '{' ? JsonKind.Object : JsonKind.List;
                for (at++; SkipSeparators() != (first == '{' ? '}' : ']'); token.Length++)
                {
                    if (first == '{') ReadValue();
                    ReadValue();
                }
                at++;
            }
            else if (first == '"')
            {
                token.Kind = JsonKind.String;
                token.Length = ReadString();
            }
            else
            {
                token.Kind = first == 'n' ? JsonKind.Null
                    : first == 't' || first == 'f' ? JsonKind.Boolean
                    : JsonKind.Number;
                while (Chars[at] > ' ' && Chars[at] != ',' && Chars[at] != ']' && Chars[at] != '}') at++;
                token.Length = at - token.Start;
            }

            token.Next = tokenCount;
            if (tokenCount > Tokens.Length)
            {
                Token[] tokens = Tokens;
                Array.Resize(ref tokens, tokenCount * 2);
                Tokens = tokens;
            }
            Tokens[index] = token;
        }

        private char SkipSeparators()
        {
            for (; Chars[at] <= ' ' || Chars[at] == ',' || Chars[at] == ':'; at++)
            {
                if (Chars[at] == '\0') throw new FormatException("the JSON ends too early");
            }
            return Chars[at];
        }

        // Writes the string's characters over its source, which is always longer.
        private int ReadString()
        {
            int start = at++;
            int end = start;
            for (char next; (next = Chars[at++]) != '"';)
            {
                Chars[end++] = next == '\\' ? ReadEscape() : next;
            }
            return end - start;
        }

        private char ReadEscape()
        {
            char letter = Chars[at++];
            if (letter != 'u') return Escapes.IndexOf(letter) < 0 ? letter : Escaped[Escapes.IndexOf(letter)];
            int code = 0;
            for (int i = 0; i < 4; i++) code = code * 16 + Uri.FromHex(Chars[at++]);
            return (char)code;
        }
    }
}
