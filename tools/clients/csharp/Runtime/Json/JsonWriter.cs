using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.Text;

namespace Tickbox
{
    /// <summary>Writes JSON as UTF-8, into memory that <see cref="Clear"/> reuses.</summary>
    internal sealed class JsonWriter
    {
        private const int MaxDepth = 64; // the server's limit

        private readonly char[] digits = new char[32];
        private byte[] bytes = new byte[256];
        private int size;
        private bool needsComma;

        public ReadOnlySpan<byte> Bytes => new ReadOnlySpan<byte>(bytes, 0, size);

        public override string ToString() => Encoding.UTF8.GetString(bytes, 0, size);

        public JsonWriter Clear()
        {
            size = 0;
            needsComma = false;
            return this;
        }

        public JsonWriter BeginObject() => Open('{');

        public JsonWriter EndObject() => Close('}');

        public JsonWriter BeginList() => Open('[');

        public JsonWriter EndList() => Close(']');

        public JsonWriter Key(string key)
        {
            Quote(key.AsSpan()).Put(':');
            needsComma = false;
            return this;
        }

        /// <summary>A member, unless its value is null.</summary>
        public JsonWriter Optional(string key, object value) => value == null ? this : Key(key).Any(value);

        public JsonWriter Value(string text) => text == null ? Word("null".AsSpan()) : Quote(text.AsSpan());

        public JsonWriter Value(bool value) => Word((value ? "true" : "false").AsSpan());

        public JsonWriter Value(long value)
        {
            int length;
            value.TryFormat(digits, out length, default(ReadOnlySpan<char>), CultureInfo.InvariantCulture);
            return Word(new ReadOnlySpan<char>(digits, 0, length));
        }

        public JsonWriter Value(float value)
        {
            int length;
            RequireFinite(value);
            value.TryFormat(digits, out length, "R".AsSpan(), CultureInfo.InvariantCulture);
            return Word(new ReadOnlySpan<char>(digits, 0, length));
        }

        public JsonWriter Value(double value)
        {
            int length;
            RequireFinite(value);
            value.TryFormat(digits, out length, "R".AsSpan(), CultureInfo.InvariantCulture);
            return Word(new ReadOnlySpan<char>(digits, 0, length));
        }

        public JsonWriter Value(JsonValue json)
        {
            switch (json.Kind)
            {
                case JsonKind.Object:
                    BeginObject();
                    foreach (
                        KeyValuePair<string, JsonValue> member in json.Members) Key(member.Key).Value(member.Value);
                    return EndObject();
                case JsonKind.List:
                    BeginList();
                    foreach (JsonValue item in json) Value(item);
                    return EndList();
                case JsonKind.String:
                    return Quote(json.Chars);
                case JsonKind.Missing:
                    return Word("null".AsSpan());
                default:
                    return Word(json.Chars);
            }
        }

        /// <summary>
        /// Null, a bool, a number, a string, a <see cref="JsonValue"/>, or a dictionary or a list of these.
        /// </summary>
        public JsonWriter Any(object value, int depth = 0)
        {
            if (depth > MaxDepth) throw new ArgumentException($"the data nests more than {MaxDepth} deep");
            if (value == null || value is string) return Value((string)value);
            if (value is bool) return Value((bool)value);
            if (value is float) return Value((float)value);
            if (value is double) return Value((double)value);
            if (value is JsonValue) return Value((JsonValue)value);
            if (value is int || value is uint || value is long || value is ulong || value is short
                || value is ushort || value is byte || value is sbyte || value is decimal)
            {
                return Word(Convert.ToString(value, CultureInfo.InvariantCulture).AsSpan());
            }

            if (value is IDictionary)
            {
                BeginObject();
                foreach (DictionaryEntry member in (IDictionary)value)
                {
                    if (!(member.Key is string)) throw new ArgumentException($"the key {member.Key} is not a string");
                    Key((string)member.Key).Any(member.Value, depth + 1);
                }
                return EndObject();
            }
            if (!(value is IEnumerable))
            {
                throw new ArgumentException($"JSON cannot hold a {value.GetType()}: use a dictionary or a list");
            }
            BeginList();
            foreach (object item in (IEnumerable)value) Any(item, depth + 1);
            return EndList();
        }

        private static void RequireFinite(double value)
        {
            if (double.IsNaN(value) || double.IsInfinity(value))
            {
                throw new ArgumentException($"JSON cannot hold the number {value}");
            }
        }

        private JsonWriter Open(char bracket)
        {
            Separate().Put(bracket);
            needsComma = false;
            return this;
        }

        private JsonWriter Close(char bracket)
        {
            needsComma = true;
            return Put(bracket);
        }

        private JsonWriter Separate()
        {
            if (needsComma) Put(',');
            needsComma = true;
            return this;
        }

        private JsonWriter Word(ReadOnlySpan<char> word) => Separate().Put(word);

        private JsonWriter Quote(ReadOnlySpan<char> text)
        {
            Separate().Put('"');
            int start = 0;
            for (int i = 0; i < text.Length; i++)
            {
                char next = text[i];
                if (next >= ' ' && next != '"' && next != '\\') continue;
                Put(text.Slice(start, i - start)).Put('\\');
                start = i + 1;
                if (next >= ' ') Put(next);
                else Put("u00".AsSpan()).Put((char)('0' + next / 16)).Put("0123456789abcdef"[next % 16]);
            }
            return Put(text.Slice(start)).Put('"');
        }

        private JsonWriter Put(char ascii)
        {
            Reserve(1);
            bytes[size++] = (byte)ascii;
            return this;
        }

        private JsonWriter Put(ReadOnlySpan<char> text)
        {
            if (text.IsEmpty) return this;
            Reserve(Encoding.UTF8.GetMaxByteCount(text.Length));
            size += Encoding.UTF8.GetBytes(text, new Span<byte>(bytes, size, bytes.Length - size));
            return this;
        }

        private void Reserve(int more)
        {
            if (more > bytes.Length - size) Array.Resize(ref bytes, Math.Max(size + more, size * 2));
        }
    }
}
