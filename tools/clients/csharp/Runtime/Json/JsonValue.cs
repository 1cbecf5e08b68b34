using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;

namespace Tickbox
{
#pragma warning disable CA1720 // JSON's own words
    /// <summary>What a <see cref="JsonValue"/> holds.</summary>
    public enum JsonKind { Missing, Null, Boolean, Number, String, List, Object }
#pragma warning restore CA1720

    /// <summary>
    /// A JSON value, read in place. A member that is not there is a missing value, so lookups can be
    /// chained. One from a view or a listener is only lent: <see cref="Clone"/> it to keep it.
    /// </summary>
    public readonly struct JsonValue : IEnumerable<JsonValue>
    {
        private readonly JsonText text;
        private readonly int index;
        private readonly int term;

        internal JsonValue(JsonText text, int index)
        {
            this.text = text;
            this.index = index;
            term = text.Lease?.Term ?? 0;
        }

        public JsonKind Kind => Token.Kind;

        /// <summary>Whether it is neither missing nor null.</summary>
        public bool HasValue => Kind > JsonKind.Null;

        /// <summary>The number of a list's items or an object's members, else 0.</summary>
        public int Count => Kind >= JsonKind.List ? Token.Length : 0;

        /// <summary>An object's keys and values.</summary>
        public MemberList Members => new MemberList(this);

        private JsonText.Token Token
        {
            get
            {
                if (text == null) return default(JsonText.Token);
                text.Lease?.Check(term);
                return text.Tokens[index];
            }
        }

        /// <summary>The text of a number, a boolean or a string.</summary>
        internal ReadOnlySpan<char> Chars => new ReadOnlySpan<char>(text.Chars, Token.Start, Token.Length);

        public JsonValue this[string key]
        {
            get
            {
                if (Kind != JsonKind.Object) return default(JsonValue);
                JsonText.Token[] tokens = text.Tokens;
                for (int i = index + 1; i < tokens[index].Next; i = tokens[i + 1].Next)
                {
                    if (StringPool.Same(key, text.Chars, tokens[i].Start, tokens[i].Length))
                    {
                        return new JsonValue(text, i + 1);
                    }
                }
                return default(JsonValue);
            }
        }

        /// <summary>A list's item. It walks the list, so read a long one with <c>foreach</c>.</summary>
        public JsonValue this[int position]
        {
            get
            {
                if (Kind != JsonKind.List) return default(JsonValue);
                foreach (JsonValue item in this)
                {
                    if (position-- == 0) return item;
                }
                return default(JsonValue);
            }
        }

        // Each gives `otherwise` for a missing value or null, and throws for one of another kind.

        public bool AsBool(bool otherwise = false) =>
            Has(JsonKind.Boolean) ? text.Chars[Token.Start] == 't' : otherwise;

        public double AsDouble(double otherwise = 0) =>
            Has(JsonKind.Number) ? double.Parse(Chars, NumberStyles.Float, CultureInfo.InvariantCulture) : otherwise;

        public float AsFloat(float otherwise = 0) => (float)AsDouble(otherwise);

        /// <summary>A fraction is cut off.</summary>
        public long AsLong(long otherwise = 0)
        {
            if (!Has(JsonKind.Number)) return otherwise;
            long whole;
            return long.TryParse(Chars, NumberStyles.Integer, CultureInfo.InvariantCulture, out whole)
                ? whole
                : checked((long)AsDouble());
        }

        public int AsInt(int otherwise = 0) => checked((int)AsLong(otherwise));

        /// <summary>An entity's or a player's id, or 0.</summary>
        public uint AsId() => checked((uint)AsLong());

        /// <summary>A string of up to 64 characters is allocated only the first time.</summary>
        public string AsString(string otherwise = null) =>
            Has(JsonKind.String) ? StringPool.Get(text.Chars, Token.Start, Token.Length) : otherwise;

        /// <summary>Whether it is that string.</summary>
        public bool Is(string value) =>
            Kind == JsonKind.String && StringPool.Same(value, text.Chars, Token.Start, Token.Length);

        /// <summary>A copy that lasts for good.</summary>
        public JsonValue Clone() =>
            text?.Lease == null ? this : JsonText.Parse(new JsonWriter().Value(this).Bytes);

        /// <summary>The value as JSON, for a reader of your own. A missing one gives <c>null</c>.</summary>
        public override string ToString() => new JsonWriter().Value(this).ToString();

        /// <summary>A list's items. Anything else has none.</summary>
        public Enumerator GetEnumerator() => new Enumerator(this, JsonKind.List);

        IEnumerator<JsonValue> IEnumerable<JsonValue>.GetEnumerator() => GetEnumerator();

        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        private bool Has(JsonKind kind)
        {
            if (Kind == kind || !HasValue) return HasValue;
            throw new InvalidCastException($"{this} is of the kind {Kind}, not {kind}");
        }

        public struct Enumerator : IEnumerator<JsonValue>
        {
            private readonly JsonValue parent;
            private readonly JsonKind kind;
            private int next;

            internal Enumerator(JsonValue parent, JsonKind kind)
            {
                this.parent = parent;
                this.kind = kind;
                next = parent.index + 1;
                Current = default(JsonValue);
            }

            public JsonValue Current { get; private set; }

            object IEnumerator.Current => Current;

            public bool MoveNext()
            {
                if (parent.Kind != kind || next == parent.Token.Next) return false;
                Current = new JsonValue(parent.text, next);
                next = Current.Token.Next;
                return true;
            }

            public void Reset() => next = parent.index + 1;

            public void Dispose() { }
        }

        /// <summary>For <c>foreach</c>.</summary>
        public struct MemberList
        {
            private Enumerator tokens;

            internal MemberList(JsonValue parent)
            {
                tokens = new Enumerator(parent, JsonKind.Object);
                Current = default(KeyValuePair<string, JsonValue>);
            }

            public KeyValuePair<string, JsonValue> Current { get; private set; }

            public MemberList GetEnumerator() => this;

            public bool MoveNext()
            {
                if (!tokens.MoveNext()) return false;
                string key = tokens.Current.AsString();
                tokens.MoveNext();
                Current = new KeyValuePair<string, JsonValue>(key, tokens.Current);
                return true;
            }
        }
    }
}
