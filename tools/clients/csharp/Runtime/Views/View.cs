using System;

namespace Tickbox
{
    /// <summary>
    /// The world, as <see cref="Client.State"/> or <see cref="Client.Frame"/> shows it. A client has one
    /// of each, and refills them. A version changes whenever its part does.
    /// </summary>
    public sealed class View
    {
        private readonly Core core;
        private readonly ViewKind kind;
        private readonly BodyList bodies;
        private readonly BodyList scenery;
        private readonly JsonText match;
        private readonly JsonText players;
        private readonly JsonText tiles;
        private ViewRecord record;
        private bool isStale = true;

        internal View(Core core, ViewKind kind)
        {
            this.core = core;
            this.kind = kind;
            string call = kind == ViewKind.State ? "Update" : "Frame";
            Lease = new Lease($"this was lent until the next {call}(): read it again, or keep a Clone()");
            bodies = new BodyList(this);
            scenery = new BodyList(this);
            match = new JsonText(Lease);
            players = new JsonText(Lease);
            tiles = new JsonText(Lease);
        }

        /// <summary>The tick of the state that it shows.</summary>
        public long Tick => Current.StateTick;

        /// <summary>The time at which other players are drawn, in ticks.</summary>
        public double DrawnTick => Current.Tick;

        public ulong Hash => Current.Hash;

        /// <summary>All but the scenery.</summary>
        public BodyList Bodies => bodies;

        public BodyList Scenery => scenery;

        public uint SceneryVersion => Current.SceneryVersion;

        /// <summary>The player's entity, if it has one.</summary>
        public Body? Own => Bodies.Find(Current.Own);

        /// <summary>The match's <c>state</c>, <c>score</c> and <c>vars</c>.</summary>
        public JsonValue Match => Read(TextPart.Match, 0, Current.MatchVersion, match);

        public uint MatchVersion => Current.MatchVersion;

        /// <summary>A list, as in a snapshot.</summary>
        public JsonValue Players => Read(TextPart.Players, 0, Current.PlayersVersion, players);

        public uint PlayersVersion => Current.PlayersVersion;

        /// <summary>The tiles that rules have changed: a list of <c>map</c>, <c>layer</c> and <c>cells</c>.</summary>
        public JsonValue Tiles => Read(TextPart.Tiles, 0, Current.TilesVersion, tiles)["tiles"];

        public uint TilesVersion => Current.TilesVersion;

        internal Lease Lease { get; }

        private ViewRecord Current
        {
            get
            {
                Refresh();
                return record;
            }
        }

        /// <summary>The item of <see cref="Players"/> with that id, or a missing value.</summary>
        public JsonValue Player(uint id)
        {
            foreach (JsonValue player in Players)
            {
                if (player["id"].AsId() == id) return player;
            }
            return default(JsonValue);
        }

        /// <summary>Takes back what it has lent. It is refilled when it is next read.</summary>
        internal void Expire()
        {
            isStale = true;
            Lease.Expire();
        }

        internal void Refresh()
        {
            if (!isStale) return;
            IntPtr bodyRecords, sceneryRecords;
            uint sceneryVersion = record.SceneryVersion;
            record = core.View(kind, out bodyRecords, out sceneryRecords);
            bodies.Fill(bodyRecords, record.BodyCount);
            if (record.SceneryVersion != sceneryVersion) scenery.Fill(sceneryRecords, record.SceneryCount);
            scenery.FirstText = record.BodyCount;
            isStale = false;
            GC.KeepAlive(core);
        }

        internal JsonValue Read(TextPart part, int index, uint version, JsonText text) =>
            core.Read(kind, part, index, version, text);
    }
}
